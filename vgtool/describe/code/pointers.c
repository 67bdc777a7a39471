#include "code/pointers.h"

RegisterMask pointers_registers(const Pointers *pointers) {
    RegisterMask mask = 0;
    for (int reg = 0; reg < N_REGISTERS; reg++)
        mask |= pointers->registers[reg] != 0 ? REGISTER_BIT(reg) : 0;
    return mask;
}

bool pointers_any(const Pointers *pointers) {
    return pointers->n_slots != 0 || pointers_registers(pointers) != 0;
}

static int find_slot(const Pointers *pointers, FrameSlot slot) {
    int i = 0;
    while (i < pointers->n_slots && !slot_equal(pointers->slots[i].slot, slot))
        i++;
    return i;
}

uint64_t pointers_in_slot(const Pointers *pointers, FrameSlot slot) {
    int i = find_slot(pointers, slot);
    return i < pointers->n_slots ? pointers->slots[i].value : 0;
}

void pointers_set_slot(Pointers *pointers, FrameSlot slot, uint64_t value) {
    int i = find_slot(pointers, slot);
    if (i < pointers->n_slots)
        pointers->slots[i] = pointers->slots[--pointers->n_slots];
    if (value != 0 && pointers->n_slots < MOST_SLOTS) {
        pointers->slots[pointers->n_slots].slot = slot;
        pointers->slots[pointers->n_slots++].value = value;
    }
}

uint64_t pointers_in_operand(const Pointers *pointers, Code code, const AsmOperand *operand, int word) {
    assert(word == 0 || word == 1);
    FrameSlot slot;
    if (operand->size < WORD_BYTES * (word + 1))
        return 0;
    if (operand->kind == OPERAND_REGISTER)
        return pointers->registers[operand->reg + word * SECOND_WORD];
    if (pointers->n_slots == 0 || !slot_of_operand(code, operand, &slot))
        return 0;
    return pointers_in_slot(pointers, (FrameSlot){slot.base, slot.offset + word * WORD_BYTES});
}

uint64_t pointers_address(const Pointers *pointers, const AsmOperand *memory) {
    uint64_t base = memory->reg != NO_REGISTER ? pointers->registers[memory->reg] : 0;
    if (base == 0 && memory->index != NO_REGISTER && memory->scale == 1)
        base = pointers->registers[memory->index];
    return base != 0 ? base + memory->value : 0;
}

static uint64_t compute(AsmOperation operation, uint64_t left, uint64_t constant) {
    switch (operation) {
    case OP_ADD:
        return left + constant;
    case OP_SUBTRACT:
        return left - constant;
    case OP_AND:
        return (int64_t)constant < 0 ? left & constant : 0;
    case OP_SHIFT_LEFT:
        return left << (constant & 63);
    case OP_SHIFT_RIGHT:
        return left >> (constant & 63);
    default:
        return 0;
    }
}

void pointers_run(Pointers *pointers, const AsmInstruction *instruction) {
    Code code = instruction->code;
    const AsmOperand *target = &instruction->target;
    const AsmOperand *right = &instruction->right;
    uint64_t left_value = pointers_in_operand(pointers, code, &instruction->left, 0);
    uint64_t right_value = pointers_in_operand(pointers, code, right, 0);
    uint64_t words[2] = {0, 0};
    AsmOperation operation = instruction->operation;
    if (operation == OP_MOVE) {
        words[0] = right_value;
        words[1] = pointers_in_operand(pointers, code, right, 1);
    } else if (operation == OP_MOVE_IF) {
        words[0] = left_value ?: right_value;
    } else if (operation == OP_PAIR) {
        words[0] = left_value;
        words[1] = right_value;
    } else if (operation == OP_ADDRESS) {
        words[0] = right->index == NO_REGISTER ? pointers_address(pointers, right) : 0;
    } else if (left_value != 0 && right->kind == OPERAND_CONSTANT) {
        words[0] = compute(operation, left_value, right->value);
    }

    if (operation != OP_MOVE && operation != OP_ADDRESS)
        pointers->compared_with_null =
            operation == OP_COMPARE && left_value != 0 && right->kind == OPERAND_CONSTANT && right->value == 0;
    for (int reg = 0; reg < N_REGISTERS; reg++)
        if (instruction->changed >> reg & 1)
            pointers->registers[reg] = 0;
    if (operation == OP_OTHER || operation > OP_PAIR)
        return;
    FrameSlot slot;
    bool to_slot = slot_of_operand(code, target, &slot);
    for (int word = 0; word < (target->size > WORD_BYTES ? 2 : 1); word++) {
        uint64_t value = target->size >= WORD_BYTES ? words[word] : 0;
        if (target->kind == OPERAND_REGISTER)
            pointers->registers[target->reg + word * SECOND_WORD] = value;
        else if (to_slot)
            pointers_set_slot(pointers, (FrameSlot){slot.base, slot.offset + word * WORD_BYTES}, value);
    }
}
