#include "evidence/trace_back.h"

#include "dwarf/catalogue.h"

enum { LONGEST_CHAIN = 12, LONGEST_WAY_TO_MOVE = 24, LONGEST_WAY_TO_STORE = 8, LARGEST_FIXED_OFFSET = 1 << 12 };

static const Address unknown = {.type = &type_opaque};

static Address trace_register(Function *function, const Instruction *at, int reg, int chain);

static bool is_known(Address address) {
    return address.type->kind != TYPE_OPAQUE || address.in_frame;
}

static Address address_of_slot(Function *function, Code code, Slot slot) {
    Occupant occupant = frame_occupant(function, code, frame_bases_of(slot), slot.offset);
    if (occupant.variable == NULL)
        return (Address){&type_opaque, .in_frame = true, .slot = slot};
    return (Address){occupant.type,
                     slot.offset - occupant.start,
                     .name = occupant.variable->name,
                     .variable = occupant.variable,
                     .in_frame = true,
                     .slot = slot};
}

static Address address_of_static(Function *function, uint64_t address) {
    Code start = {function->module, address};
    Dwarf_Die die;
    if (module_symbol(start, &start.address) == NULL)
        return unknown;
    if (!die_static_near(&function->scopes.items[0]->die, start.address, &die) && !catalogue_static(start, &die))
        return unknown;
    return (Address){type_of(function->module, &die), (int64_t)(address - start.address), .name = dwarf_diename(&die)};
}

static Address moved(Function *function, Code code, Address address, int64_t bytes) {
    if (address.in_frame && !address.is_indexed)
        return address_of_slot(function, code, (Slot){address.slot.base, address.slot.offset + bytes});
    address.offset += bytes;
    return address;
}

static Address trace_sum(Function *function, const Instruction *at, int a, int b, int chain) {
    Address address = a != NO_REGISTER ? trace_register(function, at, a, chain) : unknown;
    if (!is_known(address) && b != NO_REGISTER)
        address = trace_register(function, at, b, chain);
    address.is_indexed = true;
    return address;
}

static Address trace_operand(Function *function, const Instruction *at, const Operand *memory, int chain) {
    Address address;
    Slot slot;
    if (memory->reg == NO_REGISTER && memory->value >= LARGEST_FIXED_OFFSET)
        address = address_of_static(function, memory->value);
    else if (memory->reg != NO_REGISTER && slot_at(at->code, memory->reg, memory->value, &slot))
        address = address_of_slot(function, at->code, slot);
    else if (memory->index == NO_REGISTER && memory->reg != NO_REGISTER)
        address = moved(function, at->code, trace_register(function, at, memory->reg, chain), memory->value);
    else
        address = moved(function, at->code,
                        trace_sum(function, at, memory->reg, memory->scale == 1 ? memory->index : NO_REGISTER, chain),
                        memory->value);
    address.is_indexed |= memory->index != NO_REGISTER;
    return address;
}

static Address pointed_to_by(Address holder) {
    Content content = content_at(holder);
    if (content.type->kind != TYPE_POINTER)
        return unknown;
    bool is_variable = !content.is_part && !holder.name_is_pointer;
    bool is_reference = dwarf_tag((Dwarf_Die *)&content.type->die) != DW_TAG_pointer_type;
    return (Address){type_target(content.type), .name = content.name, .name_is_pointer = !is_reference,
                     .variable = is_variable ? holder.variable : NULL};
}

/* Among the variables that are in a register, the one that points to the most is likely the whole object. */
static Address variable_in_register(Function *function, Code code, int reg) {
    Address best = unknown;
    FOR_EACH(binding, *bindings_of(function)) {
        const Variable *variable = binding->variable;
        if (binding->reg != reg || binding->kind == BOUND_BEHIND_WORD || variable->name == NULL ||
            !binding_holds(binding, code.address))
            continue;
        Address address = {type_of(function->module, (Dwarf_Die *)&variable->die), (int64_t)binding->piece_start,
                           .name = variable->name, .variable = variable};
        if (binding->kind == BOUND_AS_VALUE)
            address = pointed_to_by(address);
        else if (address.type->kind != TYPE_ARRAY && (!type_is_class(address.type) || binding->piece_size != 0))
            continue;
        address.offset -= binding->offset;
        if (address.variable != NULL && routine_is_library(variable->scope->routine) && !equal(address.name, "this"))
            address.name = NULL;
        if (address.variable != NULL && (best.variable == NULL || address.type->size > best.type->size))
            best = address;
    }
    return best;
}

/* A variable that the frame keeps only a pointer to: a VLA, or one that the function returns. */
static Address variable_behind(Function *function, Code code, Slot slot) {
    FOR_EACH(binding, *bindings_of(function)) {
        const Variable *variable = binding->variable;
        Slot its;
        if (binding->kind == BOUND_BEHIND_WORD && binding_holds(binding, code.address) &&
            binding_slot(binding, code, &its) && its.base == slot.base && its.offset == slot.offset)
            return (Address){type_of(function->module, (Dwarf_Die *)&variable->die), .name = variable->name,
                             .variable = variable};
    }
    return unknown;
}

static Address trace_value(Function *function, const Instruction *at, const Operand *operand, int chain) {
    if (operand->kind == OPERAND_CONSTANT)
        return operand->value >= LARGEST_FIXED_OFFSET ? address_of_static(function, operand->value) : unknown;
    if (operand->kind == OPERAND_NONE || operand->size != WORD_BYTES)
        return unknown;
    if (operand->kind == OPERAND_REGISTER)
        return trace_register(function, at, operand->reg, chain);
    Address holder = trace_operand(function, at, operand, chain);
    Address address = pointed_to_by(holder);
    if (is_known(address) || !holder.in_frame || holder.is_indexed || chain > LONGEST_CHAIN)
        return address;
    Address behind = variable_behind(function, at->code, holder.slot);
    const Instruction *spill = is_known(behind) ? NULL : last_store(function, at, holder.slot);
    if (spill != NULL && spill->operation == OP_MOVE)
        behind = trace_value(function, spill, &spill->right, chain + 1);
    return is_known(behind) || address.variable == NULL ? behind : address;
}

/* A result of type void* has the type of the member that it is stored in at once. */
static Address trace_call(Function *function, const Instruction *call, int chain) {
    const Function *callee = function_at(instruction_callee(call).code);
    const Type *type =
        callee != NULL ? type_target(type_of(callee->module, &callee->scopes.items[0]->die)) : &type_opaque;
    const Instruction *at = call;
    for (int i = 0; i < LONGEST_WAY_TO_STORE && type->kind == TYPE_OPAQUE; i++) {
        at = instruction_at((Code){function->module, at->next});
        if (at == NULL || at->operation > OP_COMPARE || (at->changed >> RAX & 1))
            break;
        if (at->operation == OP_MOVE && at->target.kind == OPERAND_MEMORY && at->right.kind == OPERAND_REGISTER &&
            at->right.reg == RAX && at->right.size == WORD_BYTES)
            return pointed_to_by(trace_operand(function, at, &at->target, chain + 2));
    }
    return (Address){type, .name_is_pointer = true};
}

static Address trace_result(Function *function, const Instruction *change, int reg, int chain) {
    const Operand *right = &change->right;
    if (change->operation == OP_CALL)
        return reg == RAX ? trace_call(function, change, chain) : unknown;
    if (change->target.kind != OPERAND_REGISTER || change->target.reg != reg)
        return unknown;
    switch (change->operation) {
    case OP_MOVE:
    case OP_MOVE_IF:
        return trace_value(function, change, right, chain);
    case OP_ADDRESS:
        return trace_operand(function, change, right, chain);
    case OP_ADD:
    case OP_SUBTRACT: {
        Address address = trace_register(function, change, reg, chain);
        if (right->kind == OPERAND_CONSTANT)
            return moved(function, change->code, address, change->operation == OP_ADD ? right->value : -right->value);
        if (!is_known(address) && change->operation == OP_ADD)
            address = trace_value(function, change, right, chain + 2);
        address.is_indexed = true;
        return address;
    }
    default:
        return unknown;
    }
}

static Address trace_register(Function *function, const Instruction *at, int reg, int chain) {
    Slot slot;
    if (slot_at(at->code, reg, 0, &slot))
        return address_of_slot(function, at->code, slot);
    Address named = variable_in_register(function, at->code, reg);
    /* A parameter of an inlined function says less than what was passed for it. */
    bool is_own = named.variable != NULL && named.name != NULL &&
                  (!named.variable->is_parameter || named.variable->scope->depth == 0);
    const Instruction *change =
        (is_own && is_known(named)) || chain > LONGEST_CHAIN ? NULL : last_change(function, at, reg);
    Address traced = change != NULL ? trace_result(function, change, reg, chain + 1) : unknown;
    if (change == NULL && reg == RDI && chain <= LONGEST_CHAIN && named.variable == NULL)
        return (Address){function_result_in_memory(function) ?: &type_opaque, .offset = 0};
    bool says_more =
        is_known(named) ? traced.type->size < named.type->size || traced.name == NULL : is_own && !is_known(traced);
    return says_more ? named : traced;
}

Address address_in_register(Function *function, const Instruction *at, int reg) {
    return trace_register(function, at, reg, 0);
}

Address address_of_operand(Function *function, const Instruction *at, const Operand *memory) {
    return trace_operand(function, at, memory, 0);
}

const char *call_subject(Function *function, const Instruction *call) {
    Address object = address_in_register(function, call, RDI);
    if (!object.in_frame || object.variable != NULL)
        return content_owner(content_at(object));
    const Instruction *at = call;
    for (int i = 0; i < LONGEST_WAY_TO_MOVE && at != NULL && at->operation != OP_RETURN; i++) {
        at = instruction_at((Code){function->module, at->operation == OP_JUMP ? (uint64_t)at->right.value : at->next});
        if (at == NULL || at->operation != OP_CALL)
            continue;
        Address source = address_in_register(function, at, RSI);
        if (source.in_frame && source.slot.base == object.slot.base && source.slot.offset == object.slot.offset)
            return content_owner(content_at(address_in_register(function, at, RDI)));
    }
    return NULL;
}
