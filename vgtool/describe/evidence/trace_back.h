/* What a register holds at an instruction, found by going back through the code to a variable or a constant. */
#ifndef UNDEFGRIND_DESCRIBE_TRACE_BACK_H
#define UNDEFGRIND_DESCRIBE_TRACE_BACK_H

#include "path/address.h"
#include "code/bindings.h"
#include "code/changes.h"

/* Both are about the moment before the instruction runs. */
Address address_in_register(Function *function, const Instruction *at, int reg);
Address address_of_operand(Function *function, const Instruction *at, const Operand *memory);

/* The user's name for the library's object on which a call works, or into which it returns one. A temporary goes by the
   name of what it is then moved into. NULL if there is none. */
const char *call_subject(Function *function, const Instruction *call);

#endif
