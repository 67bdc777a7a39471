/* Searches backwards through a function for the instruction that last wrote a register or a stack slot. */
#ifndef UNDEFGRIND_DESCRIBE_CHANGES_H
#define UNDEFGRIND_DESCRIBE_CHANGES_H

#include "code/function.h"

/* The nearest instruction before `at` that changes a register or a slot, or NULL. */
const AsmInstruction *last_change(Function *function, const AsmInstruction *at, int reg);
const AsmInstruction *last_store(Function *function, const AsmInstruction *at, FrameSlot slot);

#endif
