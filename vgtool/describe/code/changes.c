#include "code/changes.h"

enum { LONGEST_SEARCH = 4096 };

static bool changes(const AsmInstruction *instruction, int reg, FrameSlot slot) {
    FrameSlot target;
    if (reg != NO_REGISTER)
        return instruction->changed >> reg & 1;
    return instruction->operation != OP_COMPARE && instruction->operation != OP_OTHER &&
           instruction->operation != OP_CALL && slot_of_operand(instruction->code, &instruction->target, &target) &&
           slot_equal(target, slot);
}

/* Searches breadth first, for a change of the register or, without one, of the slot. */
static const AsmInstruction *find_change(Function *function, const AsmInstruction *at, int reg, FrameSlot slot) {
    const AsmInstruction *queue[LONGEST_SEARCH] = {at};
    const AsmInstruction *found = NULL;
    Map seen = {0};
    for (size_t head = 0, tail = 1; head < tail && found == NULL; head++) {
        AsmInstructions before = function_predecessors(function, queue[head]);
        FOR_EACH(previous, before) {
            if (found == NULL && changes(*previous, reg, slot))
                found = *previous;
            if (tail < LONGEST_SEARCH && map_add(&seen, (*previous)->code.address))
                queue[tail++] = *previous;
        }
    }
    map_free(&seen);
    return found;
}

const AsmInstruction *last_store(Function *function, const AsmInstruction *at, FrameSlot slot) {
    return find_change(function, at, NO_REGISTER, slot);
}

const AsmInstruction *last_change(Function *function, const AsmInstruction *at, int reg) {
    return find_change(function, at, reg, (FrameSlot){0});
}
