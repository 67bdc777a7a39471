/* What a call calls, in a form that is the same whether or not the compiler has inlined it. Results are in scratch
   memory. Fingerprints depend on them: see siblings.h. */
#ifndef UNDEFGRIND_DESCRIBE_CALLEE_NAME_H
#define UNDEFGRIND_DESCRIBE_CALLEE_NAME_H

#include "code/instruction.h"

/* "ns::Runner::step" for "ns::Runner<int>::step(int)". Empty for NULL. */
const char *name_without_brackets(const char *name);

/* "step" for that. Operators are "new" or "operator". Empty for NULL. */
const char *short_name(const char *name);

/* The short name of what an instruction calls, or jumps to as a tail call. Empty where that is unknown, as for a call
   through a pointer. A client request counts as a call of "(request)". NULL for any other instruction. */
const char *callee_name(const AsmInstruction *instruction);

#endif
