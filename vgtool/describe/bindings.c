#include "bindings.h"

/* Reads the operations that name a register, with or without an offset. */
static bool read_register(const Dwarf_Op *operation, Binding *binding) {
    uint8_t atom = operation->atom;
    binding->kind = atom >= DW_OP_reg0 && atom <= DW_OP_reg31 ? BOUND_AS_VALUE : BOUND_IN_MEMORY;
    binding->offset = 0;
    if (binding->kind == BOUND_AS_VALUE) {
        binding->reg = atom - DW_OP_reg0;
    } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
        binding->reg = atom - DW_OP_breg0;
        binding->offset = (int64_t)operation->number;
    } else {
        binding->reg = CFA;
        return atom == DW_OP_call_frame_cfa;
    }
    return true;
}

/* clang's frame base is the stack pointer as the prologue leaves it, whatever is pushed later. */
static int64_t settled_stack_depth(Function *function) {
    int64_t least = INT64_MAX;
    Instructions all = function_instructions(function);
    FOR_EACH(item, all) {
        const Instruction *instruction = *item;
        int reg;
        int64_t depth;
        bool uses_frame = instruction->operation == OP_CALL ||
                          (instruction->right.kind != OPERAND_NONE && instruction->right.reg == RSP) ||
                          (instruction->left.kind == OPERAND_MEMORY && instruction->left.reg == RSP);
        if (!uses_frame || !module_frame_rule(instruction->code, &reg, &depth))
            continue;
        if (reg != RSP)
            return INT64_MAX;
        /* A shrink-wrapped function may read its arguments before the prologue. */
        if (instruction->operation == OP_CALL || instruction_memory(instruction) == NULL ||
            instruction_memory(instruction)->value < depth)
            least = MIN(least, depth);
    }
    return least;
}

static Binding frame_base(Function *function) {
    Binding base = {.reg = NO_REGISTER};
    Dwarf_Attribute attribute;
    Dwarf_Op *operation;
    size_t length;
    Dwarf_Attribute *found = dwarf_attr(&function->scopes.items[0]->die, DW_AT_frame_base, &attribute);
    if (dwarf_getlocation(found, &operation, &length) != 0 || length != 1 || !read_register(operation, &base))
        return (Binding){.reg = NO_REGISTER};
    int64_t depth = base.reg == RSP ? settled_stack_depth(function) : INT64_MAX;
    return depth == INT64_MAX ? base : (Binding){.reg = CFA, .offset = base.offset - depth};
}

static bool read_piece(const Dwarf_Op *operations, size_t length, const Binding *base, Binding *binding) {
    if (length == 0)
        return false;
    if (operations->atom == DW_OP_fbreg) {
        binding->kind = BOUND_IN_MEMORY;
        binding->reg = base->reg;
        binding->offset = base->offset + (int64_t)operations->number;
    } else if (!read_register(operations, binding)) {
        return false;
    }
    for (size_t i = 1; i < length; i++) {
        uint8_t atom = operations[i].atom;
        if (atom == DW_OP_plus_uconst && binding->kind == BOUND_IN_MEMORY)
            binding->offset += (int64_t)operations[i].number;
        else if (atom == DW_OP_deref && binding->kind == BOUND_IN_MEMORY)
            binding->kind = BOUND_BEHIND_WORD;
        else if (atom == DW_OP_stack_value && binding->kind != BOUND_AS_VALUE)
            binding->kind = binding->kind == BOUND_IN_MEMORY ? BOUND_AS_VALUE : BOUND_IN_MEMORY;
        else if (atom != DW_OP_GNU_uninit)
            return false;
    }
    return binding->reg != NO_REGISTER;
}

static void add_pieces(Bindings *bindings, Binding binding, const Dwarf_Op *operations, size_t length,
                       const Binding *base) {
    uint64_t bit = 0;
    for (size_t first = 0, end = 0; first < length; first = ++end) {
        while (end < length && operations[end].atom != DW_OP_piece && operations[end].atom != DW_OP_bit_piece)
            end++;
        uint64_t bits = end == length ? 0 : operations[end].number * (operations[end].atom == DW_OP_piece ? 8 : 1);
        binding.piece_start = bit / 8;
        binding.piece_size = bits / 8;
        if ((bit | bits) % 8 == 0 && read_piece(operations + first, end - first, base, &binding))
            LIST_ADD(*bindings, binding);
        bit += bits;
    }
}

const Bindings *bindings_of(Function *function) {
    if (function->bindings != NULL)
        return function->bindings;
    function->bindings = lasting(sizeof(Bindings));
    Binding base = frame_base(function);
    FOR_EACH(variable, function->variables) {
        Dwarf_Attribute location;
        Binding binding = {.variable = variable};
        Dwarf_Addr list_base;
        Dwarf_Op *operations;
        size_t length;
        if (dwarf_attr(&variable->die, DW_AT_location, &location) == NULL)
            continue;
        for (ptrdiff_t next = 0; (next = dwarf_getlocations(&location, next, &list_base, &binding.span.low,
                                                            &binding.span.high, &operations, &length)) > 0;) {
            binding.is_lasting = binding.span.high == (Dwarf_Addr)-1;
            add_pieces(function->bindings, binding, operations, length, &base);
        }
    }
    return function->bindings;
}

bool binding_holds(const Binding *binding, uint64_t address) {
    if (binding->is_lasting)
        return scope_covers(binding->variable->scope, address);
    /* gcc gives an empty span to what holds between two statements that share an address. */
    return address == binding->span.low || (binding->span.low < address && address < binding->span.high);
}

bool binding_slot(const Binding *binding, Code code, Slot *slot) {
    if (!binding->is_lasting && !binding_holds(binding, code.address))
        code.address = binding->span.low;
    return slot_at(code, binding->reg, binding->offset, slot);
}

FrameBases frame_bases_of(Slot slot) {
    return (FrameBases){slot.base == CFA ? 0 : UNKNOWN_ADDRESS, slot.base == RSP ? 0 : UNKNOWN_ADDRESS,
                        slot.base == RBP ? 0 : UNKNOWN_ADDRESS};
}

int64_t frame_address(FrameBases bases, Slot slot) {
    int64_t base = slot.base == CFA ? bases.cfa : slot.base == RSP ? bases.sp : bases.fp;
    return base == UNKNOWN_ADDRESS ? base : base + slot.offset;
}

static uint64_t distance_to(Span span, uint64_t address) {
    /* Code that has run is likelier to have left something behind than code that is yet to run. */
    return address >= span.high ? address - span.high + 1 : address < span.low ? 4 * (span.low - address) : 0;
}

/* Optimised code shares slots, and moves instructions out of their scopes. 0 means that the variable is in scope. */
static uint64_t distance(const Binding *binding, uint64_t address) {
    const Scope *scope = binding->variable->scope;
    if (scope_covers(scope, address))
        return binding->is_lasting ? 0 : MIN(distance_to(binding->span, address), 1);
    uint64_t least = UINT32_MAX;
    FOR_EACH(span, scope->spans) {
        least = MIN(least, distance_to(*span, address));
    }
    return least + 1;
}

Occupant frame_occupant(Function *function, Code code, FrameBases bases, int64_t address) {
    Occupant best = {.low = INT64_MIN / 16, .high = INT64_MAX / 16};
    uint64_t best_distance = UINT64_MAX;
    uint64_t rival_distance = UINT64_MAX;
    int64_t low = best.low;
    int64_t high = best.high;
    FOR_EACH(binding, *bindings_of(function)) {
        Slot slot;
        if (binding->kind != BOUND_IN_MEMORY || binding->variable->name == NULL || !binding_slot(binding, code, &slot))
            continue;
        int64_t start = frame_address(bases, slot);
        if (start == UNKNOWN_ADDRESS)
            continue;
        if (start > address) {
            high = MIN(high, start);
            continue;
        }
        Dwarf_Die *die = (Dwarf_Die *)&binding->variable->die;
        const Type *type = type_of(function->module, die);
        int64_t end = start + (int64_t)(binding->piece_size ?: type->size);
        low = MAX(low, end <= address ? end : start);
        if (end <= address)
            continue;
        high = MIN(high, end);

        /* An inlined function may have its caller's variable as a parameter or as its result: the outermost owns it. */
        uint64_t far = 2 * distance(binding, code.address) + binding->variable->is_parameter;
        Occupant occupant = {binding->variable, type, start - (int64_t)binding->piece_start, .certain = true};
        bool is_same = best.variable != NULL && best.start == occupant.start && equal(best.variable->name, binding->variable->name) &&
                       equal(type_name(best.type), type_name(type));
        if (!is_same)
            rival_distance = MIN(rival_distance, MAX(far, best_distance));
        if (far < best_distance) {
            best = occupant;
            best_distance = far;
        }
    }
    best.low = low;
    best.high = high;
    best.certain = rival_distance == UINT64_MAX || (best_distance <= 1 && rival_distance > best_distance);
    return best;
}
