/* Finds the part of a frame that may be read through a dangling pointer once its function has returned. */
#include "watch/watch.h"

static bool is_frame_register(int reg) {
    return reg == STACK_POINTER || reg == FRAME_POINTER;
}

bool watch_exposed_address(Function *function, const AsmInstruction *at, bool is_plain, int64_t *offset) {
    const AsmOperand *right = &at->right;
    bool copies_sp = at->operation == OP_MOVE && right->kind == OPERAND_REGISTER && right->reg == STACK_POINTER;
    bool computes = at->operation == OP_ADDRESS && is_frame_register(right->reg);
    bool sets_sp = at->target.kind == OPERAND_REGISTER && at->target.reg == STACK_POINTER;
    FrameSlot slot;
    if (!(copies_sp || computes) || sets_sp || !slot_at(at->code, right->reg, computes ? right->value : 0, &slot) ||
        slot.base != CFA || slot.offset >= -WORD_BYTES)
        return false;
    /* The prologue copies the stack pointer to the frame pointer. */
    if (copies_sp && slot.offset == -2 * WORD_BYTES && at->target.reg == FRAME_POINTER)
        return false;
    FrameVariable variable = frame_variable_at(function, at->code, frame_bases_of(slot), slot.offset);
    *offset = variable.owns_slot ? variable.start : slot.offset;
    /* The optimiser may fold a part of an index into the offset, which then lies far outside the frame. */
    return variable.owns_slot ||
           (right->reg == STACK_POINTER ? !computes || right->value >= 0 : is_plain && right->index == NO_REGISTER);
}

void watch_returns(FoundWatches *watches, Function *function, const PlainFunction *plain) {
    AsmInstructions code = function_instructions(function);
    int64_t lowest = 0;
    FOR_EACH(at, code) {
        int64_t offset;
        bool may_be_lower = plain == NULL || (plain_slot_of(plain, &(*at)->right, &offset) && offset < lowest);
        if (may_be_lower && watch_exposed_address(function, *at, plain != NULL, &offset))
            lowest = MIN(lowest, offset);
    }
    FOR_EACH(at, code) {
        FrameSlot top;
        if (lowest == 0 || (*at)->operation != OP_RETURN || !slot_at((*at)->code, STACK_POINTER, 0, &top) ||
            !slot_equal(top, (FrameSlot){CFA, -WORD_BYTES}))
            continue;
        uint64_t address = (*at)->code.address;
        WatchFacts facts = {WATCH_RETURN,
                            address,
                            address,
                            .reg = STACK_POINTER,
                            .offset = lowest - top.offset,
                            .size = top.offset - lowest,
                            .frame_end = -lowest};
        LIST_ADD(*watches, (FoundWatch){.facts = facts});
    }
}

static bool reads_through_pointer(const AsmInstruction *at) {
    const AsmOperand *memory = instruction_memory(at);
    return memory != NULL && memory->reg != NO_REGISTER && !is_frame_register(memory->reg) &&
           !(at->operation == OP_MOVE && instruction_writes_memory(at));
}

void watch_unused_stack(FoundWatches *watches, const PlainFunction *plain) {
    int64_t lowest = plain->frame_pointer;
    FOR_EACH(slot, plain->slots) {
        lowest = MIN(lowest, slot->start);
    }
    FOR_EACH(at, plain->code) {
        int64_t offset;
        if (plain_slot_used_by(plain, *at, &offset))
            lowest = MIN(lowest, offset);
        /* Inline assembly may keep data below the stack pointer. */
        const AsmOperand *memory = (*at)->operation == OP_ADDRESS ? &(*at)->right : instruction_memory(*at);
        if (memory != NULL && memory->reg == STACK_POINTER && memory->value < 0)
            return;
    }
    bool follows_call = true;
    FOR_EACH(at, plain->code) {
        if (follows_call && reads_through_pointer(*at)) {
            uint64_t address = (*at)->code.address;
            WatchFacts facts = {WATCH_UNUSED_STACK, address, address, .reg = FRAME_POINTER,
                                .offset = lowest - plain->frame_pointer};
            LIST_ADD(*watches, (FoundWatch){.facts = facts});
            follows_call = false;
        }
        follows_call |= (*at)->operation == OP_CALL;
    }
}
