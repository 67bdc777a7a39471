/* Finds what a register points to at an instruction, by going back through the code to a variable or a constant. */
#ifndef UNDEFGRIND_DESCRIBE_TRACE_BACK_H
#define UNDEFGRIND_DESCRIBE_TRACE_BACK_H

#include "path/address.h"
#include "code/locations.h"
#include "code/changes.h"

/* Both are about the moment before the instruction runs. */
TypedAddress address_in_register(Function *function, const AsmInstruction *at, int reg);
TypedAddress address_of_operand(Function *function, const AsmInstruction *at, const AsmOperand *memory);

/* The register in which a parameter of the function itself arrives, or NO_REGISTER. */
int parameter_register(Function *function, const Variable *parameter);

/* The user's name for the library's object on which a call works, or into which it returns one. A temporary goes by the
   name of what it is then moved into. NULL if there is none. */
const char *call_receiver(Function *function, const AsmInstruction *call);

#endif
