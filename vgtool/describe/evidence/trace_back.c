#include "evidence/trace_back.h"

#include "dwarf/catalogue.h"

enum { LONGEST_CHAIN = 12, LONGEST_WAY_TO_MOVE = 24, LONGEST_WAY_TO_STORE = 8, LARGEST_FIXED_OFFSET = 1 << 12 };

static const TypedAddress unknown = {.type = &type_opaque};

static TypedAddress trace_register(Function *function, const AsmInstruction *at, int reg, int chain);

static bool is_traced(TypedAddress address) {
    return address.type->kind != TYPE_OPAQUE || address.in_frame;
}

static TypedAddress address_of_slot(Function *function, Code code, FrameSlot slot) {
    FrameVariable occupant = frame_variable_at(function, code, frame_bases_of(slot), slot.offset);
    if (occupant.variable == NULL)
        return (TypedAddress){&type_opaque, .in_frame = true, .slot = slot};
    return (TypedAddress){occupant.type,
                          slot.offset - occupant.start,
                          .name = occupant.variable->name,
                          .variable = occupant.variable,
                          .in_frame = true,
                          .slot = slot};
}

static TypedAddress address_of_static(Function *function, uint64_t address) {
    Code start = {function->module, address};
    Dwarf_Die die;
    if (module_symbol(start, &start.address) == NULL)
        return unknown;
    if (!die_static_near(&function->scopes.items[0]->die, start.address, &die) && !catalogue_static(start, &die))
        return unknown;
    return (TypedAddress){type_of(function->module, &die), (int64_t)(address - start.address),
                          .name = dwarf_diename(&die)};
}

static TypedAddress moved(Function *function, Code code, TypedAddress address, int64_t bytes) {
    if (address.in_frame && !address.is_indexed)
        return address_of_slot(function, code, (FrameSlot){address.slot.base, address.slot.offset + bytes});
    address.offset += bytes;
    return address;
}

static TypedAddress trace_sum(Function *function, const AsmInstruction *at, int a, int b, int chain) {
    TypedAddress address = a != NO_REGISTER ? trace_register(function, at, a, chain) : unknown;
    if (!is_traced(address) && b != NO_REGISTER)
        address = trace_register(function, at, b, chain);
    address.is_indexed = true;
    return address;
}

static TypedAddress trace_operand(Function *function, const AsmInstruction *at, const AsmOperand *memory, int chain) {
    TypedAddress address;
    FrameSlot slot;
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

static TypedAddress pointed_to_by(TypedAddress holder, Code code) {
    AddressContent content = content_used_by(holder, code);
    if (content.type->kind != TYPE_POINTER)
        return unknown;
    bool is_variable = !content.is_part && !holder.name_is_pointer;
    bool is_reference = dwarf_tag((Dwarf_Die *)&content.type->die) != DW_TAG_pointer_type;
    return (TypedAddress){type_target(content.type), .name = content.name, .name_is_pointer = !is_reference,
                          .variable = is_variable ? holder.variable : NULL};
}

/* Among the variables that are in a register, the one that points to the most is likely the whole object. */
static TypedAddress variable_in_register(Function *function, Code code, int reg) {
    TypedAddress best = unknown;
    FOR_EACH(location, *locations_of(function)) {
        const Variable *variable = location->variable;
        if (location->reg != reg || location->kind == LOCATION_BEHIND_WORD || variable->name == NULL ||
            !location_holds(location, code.address))
            continue;
        TypedAddress address = {variable_type(function, variable), (int64_t)location->piece_start,
                                .name = variable->name, .variable = variable};
        if (location->kind == LOCATION_IS_VALUE)
            address = pointed_to_by(address, code);
        else if (address.type->kind != TYPE_ARRAY && (!type_is_class(address.type) || location->piece_size != 0))
            continue;
        address.offset -= location->offset;
        if (address.variable != NULL && routine_is_library(variable->scope->routine) && !equal(address.name, "this"))
            address.name = NULL;
        if (address.variable != NULL && (best.variable == NULL || address.type->size > best.type->size))
            best = address;
    }
    return best;
}

/* A variable that the frame keeps only a pointer to: a VLA, or one that the function returns. */
static TypedAddress variable_behind(Function *function, Code code, FrameSlot slot) {
    FOR_EACH(location, *locations_of(function)) {
        const Variable *variable = location->variable;
        FrameSlot its;
        if (location->kind == LOCATION_BEHIND_WORD && location_holds(location, code.address) &&
            location_slot(location, code, &its) && slot_equal(its, slot))
            return (TypedAddress){variable_type(function, variable), .name = variable->name, .variable = variable};
    }
    return unknown;
}

static TypedAddress trace_value(Function *function, const AsmInstruction *at, const AsmOperand *operand, int chain) {
    if (operand->kind == OPERAND_CONSTANT)
        return operand->value >= LARGEST_FIXED_OFFSET ? address_of_static(function, operand->value) : unknown;
    if (operand->kind == OPERAND_NONE || operand->size != WORD_BYTES)
        return unknown;
    if (operand->kind == OPERAND_REGISTER)
        return trace_register(function, at, operand->reg, chain);
    TypedAddress holder = trace_operand(function, at, operand, chain);
    TypedAddress address = pointed_to_by(holder, at->code);
    if (is_traced(address) || !holder.in_frame || holder.is_indexed || chain > LONGEST_CHAIN)
        return address;
    TypedAddress behind = variable_behind(function, at->code, holder.slot);
    const AsmInstruction *spill = is_traced(behind) ? NULL : last_store(function, at, holder.slot);
    if (spill != NULL && spill->operation == OP_MOVE)
        behind = trace_value(function, spill, &spill->right, chain + 1);
    return is_traced(behind) || address.variable == NULL ? behind : address;
}

/* A result of type void* has the type of the member that it is stored in at once. */
static TypedAddress trace_call(Function *function, const AsmInstruction *call, int chain) {
    const Function *callee = function_at(instruction_callee(call).code);
    const Type *type = callee != NULL ? type_target(function_result(callee)) : &type_opaque;
    const AsmInstruction *at = call;
    for (int i = 0; i < LONGEST_WAY_TO_STORE && type->kind == TYPE_OPAQUE; i++) {
        at = instruction_at((Code){function->module, at->next});
        if (at == NULL || at->operation > OP_COMPARE || (at->changed >> RESULT_REGISTER & 1))
            break;
        if (at->operation == OP_MOVE && at->target.kind == OPERAND_MEMORY && at->right.kind == OPERAND_REGISTER &&
            at->right.reg == RESULT_REGISTER && at->right.size == WORD_BYTES)
            return pointed_to_by(trace_operand(function, at, &at->target, chain + 2), at->code);
    }
    return (TypedAddress){type, .name_is_pointer = true};
}

static TypedAddress trace_result(Function *function, const AsmInstruction *change, int reg, int chain) {
    const AsmOperand *right = &change->right;
    if (change->operation == OP_CALL)
        return reg == RESULT_REGISTER ? trace_call(function, change, chain) : unknown;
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
        TypedAddress address = trace_register(function, change, reg, chain);
        if (right->kind == OPERAND_CONSTANT)
            return moved(function, change->code, address, change->operation == OP_ADD ? right->value : -right->value);
        if (!is_traced(address) && change->operation == OP_ADD)
            address = trace_value(function, change, right, chain + 2);
        address.is_indexed = true;
        return address;
    }
    default:
        return unknown;
    }
}

static TypedAddress trace_register(Function *function, const AsmInstruction *at, int reg, int chain) {
    FrameSlot slot;
    if (slot_at(at->code, reg, 0, &slot))
        return address_of_slot(function, at->code, slot);
    TypedAddress named = variable_in_register(function, at->code, reg);
    /* A parameter of an inlined function says less than what was passed for it. */
    bool is_own = named.variable != NULL && named.name != NULL &&
                  (!named.variable->is_parameter || named.variable->scope->depth == 0);
    const AsmInstruction *change =
        (is_own && is_traced(named)) || chain > LONGEST_CHAIN ? NULL : last_change(function, at, reg);
    TypedAddress traced = change != NULL ? trace_result(function, change, reg, chain + 1) : unknown;
    if (change == NULL && reg == RESULT_ADDRESS_REGISTER && chain <= LONGEST_CHAIN && named.variable == NULL)
        return (TypedAddress){function_result_in_memory(function) ?: &type_opaque, .offset = 0};
    bool says_more =
        is_traced(named) ? traced.type->size < named.type->size || traced.name == NULL : is_own && !is_traced(traced);
    return says_more ? named : traced;
}

TypedAddress address_in_register(Function *function, const AsmInstruction *at, int reg) {
    return trace_register(function, at, reg, 0);
}

TypedAddress address_of_operand(Function *function, const AsmInstruction *at, const AsmOperand *memory) {
    return trace_operand(function, at, memory, 0);
}

/* Unoptimised code keeps a parameter in a slot, which the prologue fills. */
static int register_stored_in(Function *function, const VariableLocation *location) {
    AsmInstructions all = function_instructions(function);
    for (size_t i = 0; i < all.count && all.items[i]->operation < OP_CALL; i++) {
        const AsmInstruction *at = all.items[i];
        FrameSlot target;
        FrameSlot home;
        if (at->operation == OP_MOVE && at->right.kind == OPERAND_REGISTER &&
            slot_of_operand(at->code, &at->target, &target) && location_slot(location, at->code, &home) &&
            slot_equal(target, home))
            return last_change(function, at, at->right.reg) == NULL ? at->right.reg : NO_REGISTER;
    }
    return NO_REGISTER;
}

int parameter_register(Function *function, const Variable *parameter) {
    if (!parameter->is_parameter || parameter->scope->depth != 0)
        return NO_REGISTER;
    FOR_EACH(location, *locations_of(function)) {
        if (location->variable != parameter || location->piece_size != 0)
            continue;
        if (location->kind == LOCATION_IS_VALUE && location->offset == 0 && location->reg < N_REGISTERS &&
            location_holds(location, function_body(function)->spans.items[0].low))
            return location->reg;
        if (location->kind == LOCATION_IN_MEMORY && location->is_lasting)
            return register_stored_in(function, location);
    }
    return NO_REGISTER;
}

const char *call_receiver(Function *function, const AsmInstruction *call) {
    TypedAddress object = address_in_register(function, call, FIRST_ARGUMENT);
    if (!object.in_frame || object.variable != NULL)
        return content_library_object(content_at(object));
    const AsmInstruction *at = call;
    for (int i = 0; i < LONGEST_WAY_TO_MOVE && at != NULL && at->operation != OP_RETURN; i++) {
        at = instruction_at((Code){function->module, at->operation == OP_JUMP ? (uint64_t)at->right.value : at->next});
        if (at == NULL || at->operation != OP_CALL)
            continue;
        TypedAddress source = address_in_register(function, at, SECOND_ARGUMENT);
        if (source.in_frame && slot_equal(source.slot, object.slot))
            return content_library_object(content_at(address_in_register(function, at, FIRST_ARGUMENT)));
    }
    return NULL;
}
