/* Where the value in a register or a slot came from. */
#ifndef UNDEFGRIND_DESCRIBE_CHANGES_H
#define UNDEFGRIND_DESCRIBE_CHANGES_H

#include "code/function.h"

/* The nearest instruction before `at` that changes a register or a slot, or NULL. */
const Instruction *last_change(Function *function, const Instruction *at, int reg);
const Instruction *last_store(Function *function, const Instruction *at, Slot slot);

#endif
