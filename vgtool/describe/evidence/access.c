#include "evidence/access.h"

enum { FARTHEST_START_BYTES = 256 };

const AsmInstruction *instruction_in_frame(CallStack stack, size_t frame, Function **function) {
    Code code = frame < stack.depth ? stack.frames[frame] : (Code){NULL, 0};
    *function = code.module != NULL && !module_is_runtime(code.module) ? function_at(code) : NULL;
    return *function != NULL ? function_instruction_over(*function, code.address) : NULL;
}

MemoryAccess access_of(const Question *question) {
    MemoryAccess access = {0};
    const AsmInstruction *instruction = instruction_in_frame(question->read, 0, &access.function);
    access.memory = instruction != NULL ? instruction_memory(instruction) : NULL;
    if (access.memory != NULL) {
        access.instruction = instruction;
        access.width = access.memory->size;
    }
    const PlaceFacts *facts = &question->facts;
    int64_t byte = (int64_t)(facts->bit / 8);
    /* The loads within a library function say nothing of where its argument points. */
    bool is_whole_access = access.width != 0 ? facts->access_size == (uint64_t)access.width : facts->access_is_range;
    if (is_whole_access && (uint64_t)(byte - facts->access_start) < facts->access_size) {
        access.earliest = access.latest = facts->access_start;
    } else {
        access.earliest = MAX(0, byte + 1 - (access.width ?: FARTHEST_START_BYTES));
        access.latest = byte;
    }
    return access;
}

bool access_is_of_wide_scalar(const MemoryAccess *access) {
    if (access->instruction == NULL)
        return false;
    bool is_block_move = access->instruction->left.kind == OPERAND_MEMORY &&
                         access->instruction->right.kind == OPERAND_MEMORY &&
                         access->instruction->left.reg != access->instruction->right.reg;
    return access->instruction->float_size != 0 || (access->width > 1 && access->width <= WORD_BYTES && !is_block_move);
}
