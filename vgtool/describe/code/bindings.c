#include "code/bindings.h"

enum { NEAR_SCOPE_BYTES = 32 };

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

/* The lower, the better a variable's claim. Optimised code may keep a variable in a member of another that has the same
   value, and an inlined function may have its caller's variable as a parameter. */
static uint64_t claim(const Binding *binding, uint64_t address) {
    return 4 * distance(binding, address) + 2 * !binding->is_lasting + binding->variable->is_parameter;
}

static bool is_same(Occupant a, Occupant b) {
    return a.variable != NULL && a.start == b.start && equal(a.variable->name, b.variable->name) &&
           equal(type_name(a.type), type_name(b.type));
}

static void narrow(int64_t *low, int64_t *high, int64_t edge, int64_t address) {
    if (edge <= address)
        *low = MAX(*low, edge);
    else
        *high = MIN(*high, edge);
}

Occupant frame_occupant(Function *function, Code code, FrameBases bases, int64_t address) {
    Occupant best = {.low = INT32_MIN, .high = INT64_MAX / 16, .room_low = INT32_MIN, .room_high = INT64_MAX / 16};
    uint64_t best_claim = UINT64_MAX;
    uint64_t rival_claim = UINT64_MAX;
    FOR_EACH(binding, *bindings_of(function)) {
        const Variable *variable = binding->variable;
        Slot slot;
        if (binding->kind != BOUND_IN_MEMORY || variable->name == NULL || !binding_slot(binding, code, &slot))
            continue;
        int64_t start = frame_address(bases, slot);
        if (start == UNKNOWN_ADDRESS)
            continue;
        /* The type of a variable above the address does not matter, and may be costly to find. */
        const Type *type = start <= address ? type_of(function->module, (Dwarf_Die *)&variable->die) : &type_opaque;
        int64_t end = start + (int64_t)(binding->piece_size ?: type->size);
        bool owns_slot = binding->is_lasting && binding_holds(binding, code.address);
        narrow(&best.low, &best.high, start, address);
        narrow(&best.low, &best.high, end, address);
        if (start > address || end <= address) {
            if (owns_slot)
                narrow(&best.room_low, &best.room_high, start > address ? start : end, address);
            continue;
        }
        Occupant occupant = best;
        occupant.variable = variable;
        occupant.type = type;
        occupant.start = start - (int64_t)binding->piece_start;
        occupant.owns_slot = owns_slot;
        uint64_t its_claim = claim(binding, code.address);
        if (!is_same(best, occupant))
            rival_claim = MIN(rival_claim, MAX(its_claim, best_claim));
        if (its_claim < best_claim) {
            best = occupant;
            best_claim = its_claim;
        }
    }
    best.certain =
        rival_claim == UINT64_MAX ? best_claim < 4 * NEAR_SCOPE_BYTES : best_claim < 4 && rival_claim > best_claim;
    return best;
}
