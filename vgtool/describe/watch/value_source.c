/* Goes back through a plain function to where a register's value was made. */
#include "watch/plain_function.h"

enum { MOST_MOVES = 32 };

static ValueSource trace(const PlainFunction *plain, size_t index, int reg, int moves);

/* A slot with no variable holds a value that the compiler has put aside. One that is written twice joins two ways. */
static ValueSource trace_slot(const PlainFunction *plain, size_t index, int64_t offset, int moves) {
    const VariableSlot *slot = plain_variable_at(plain, offset, plain->code.items[index]->code.address);
    if (slot != NULL)
        return (ValueSource){VALUE_OF_VARIABLE, index, .variable = slot->variable};
    if (offset >= 0)
        return (ValueSource){VALUE_STACK_ARGUMENT, index, .offset = offset};
    size_t store = plain_next_store(plain, offset, 0);
    if (store >= index || plain_next_store(plain, offset, store + 1) != plain->code.count ||
        plain->code.items[store]->right.kind != OPERAND_REGISTER)
        return (ValueSource){VALUE_UNKNOWN};
    return trace(plain, store, plain->code.items[store]->right.reg, moves);
}

/* What is read from a fixed address may also be an entry of the global offset table, which is no variable. */
static ValueSource trace_load(const PlainFunction *plain, size_t index, const AsmOperand *memory, int moves) {
    int64_t offset;
    Dwarf_Die global;
    if (plain_slot_of(plain, memory, &offset) && memory->index == NO_REGISTER)
        return trace_slot(plain, index, offset, moves);
    bool is_known = plain_slot_of(plain, memory, &offset);
    if (operand_is_fixed_address(memory)) {
        is_known = die_static_near(&plain->function->scopes.items[0]->die, memory->value, &global);
    } else if (!is_known && memory->reg != NO_REGISTER) {
        ValueSourceKind base = trace(plain, index, memory->reg, moves).kind;
        is_known = base == VALUE_OF_VARIABLE || base == VALUE_OF_CALL || base == VALUE_IN_MEMORY;
    }
    return (ValueSource){is_known ? VALUE_IN_MEMORY : VALUE_UNKNOWN, .index = index};
}

static ValueSource trace_address(const PlainFunction *plain, size_t index, const AsmOperand *memory, int moves) {
    ValueSource source = {VALUE_CONSTANT, .index = index};
    int64_t base;
    if (plain_base_offset(plain, memory->reg, &base))
        source = (ValueSource){VALUE_FRAME_ADDRESS, index, .offset = base};
    else if (memory->reg != NO_REGISTER)
        source = trace(plain, index, memory->reg, moves);
    source.offset += memory->value;
    source.is_indexed |= memory->index != NO_REGISTER;
    return source;
}

static ValueSource trace_change(const PlainFunction *plain, size_t index, int reg, int moves) {
    const AsmInstruction *at = plain->code.items[index];
    const AsmOperand *right = &at->right;
    if (at->operation == OP_CALL)
        return (ValueSource){reg == RESULT_REGISTER ? VALUE_OF_CALL : VALUE_UNKNOWN, .index = index};
    if (at->target.kind != OPERAND_REGISTER || at->target.reg != reg || right->kind == OPERAND_NONE)
        return (ValueSource){VALUE_UNKNOWN};
    if (at->operation == OP_ADDRESS)
        return trace_address(plain, index, right, moves);
    if (at->operation == OP_MOVE && right->kind == OPERAND_CONSTANT)
        return (ValueSource){VALUE_CONSTANT, index, .offset = right->value};
    int64_t base;
    if (at->operation == OP_MOVE && right->kind == OPERAND_REGISTER && plain_base_offset(plain, right->reg, &base))
        return (ValueSource){VALUE_FRAME_ADDRESS, index, .offset = base};
    if (at->operation == OP_MOVE)
        return right->kind == OPERAND_MEMORY ? trace_load(plain, index, right, moves)
                                             : trace(plain, index, right->reg, moves);
    /* clang masks a bool that has just arrived, and a pool may align its pointer. */
    if (at->operation != OP_ADD && at->operation != OP_AND)
        return (ValueSource){VALUE_UNKNOWN};
    ValueSource source = trace(plain, index, reg, moves);
    if (at->operation == OP_ADD && right->kind == OPERAND_CONSTANT)
        source.offset += right->value;
    else
        source.is_indexed = true;
    return source;
}

static ValueSource trace(const PlainFunction *plain, size_t index, int reg, int moves) {
    if (moves == MOST_MOVES || reg == STACK_POINTER || reg == FRAME_POINTER)
        return (ValueSource){VALUE_UNKNOWN};
    while (index-- > 0) {
        if (plain->code.items[index]->changed & REGISTER_BIT(reg))
            return trace_change(plain, index, reg, moves + 1);
    }
    return (ValueSource){VALUE_ON_ENTRY, .reg = reg};
}

ValueSource plain_value_source(const PlainFunction *plain, size_t index, int reg) {
    return trace(plain, index, reg, 0);
}
