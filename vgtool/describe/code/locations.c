#include "code/locations.h"

enum { NEAR_SCOPE_BYTES = 32 };

/* Reads the operations that name a register, with or without an offset. */
static bool read_register(const Dwarf_Op *operation, VariableLocation *location) {
    uint8_t atom = operation->atom;
    location->kind = atom >= DW_OP_reg0 && atom <= DW_OP_reg31 ? LOCATION_IS_VALUE : LOCATION_IN_MEMORY;
    location->offset = 0;
    if (location->kind == LOCATION_IS_VALUE) {
        location->reg = atom - DW_OP_reg0;
    } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
        location->reg = atom - DW_OP_breg0;
        location->offset = (int64_t)operation->number;
    } else {
        location->reg = CFA;
        return atom == DW_OP_call_frame_cfa;
    }
    return true;
}

/* clang's frame base is the stack pointer as the prologue leaves it, whatever is pushed later. */
static int64_t settled_stack_depth(Function *function) {
    int64_t least = INT64_MAX;
    AsmInstructions all = function_instructions(function);
    FOR_EACH(item, all) {
        const AsmInstruction *instruction = *item;
        int reg;
        int64_t depth;
        bool uses_frame = instruction->operation == OP_CALL ||
                          (instruction->right.kind != OPERAND_NONE && instruction->right.reg == STACK_POINTER) ||
                          (instruction->left.kind == OPERAND_MEMORY && instruction->left.reg == STACK_POINTER);
        if (!uses_frame || !module_frame_rule(instruction->code, &reg, &depth))
            continue;
        if (reg != STACK_POINTER)
            return INT64_MAX;
        /* A shrink-wrapped function may read its arguments before the prologue. */
        if (instruction->operation == OP_CALL || instruction_memory(instruction) == NULL ||
            instruction_memory(instruction)->value < depth)
            least = MIN(least, depth);
    }
    return least;
}

static VariableLocation frame_base(Function *function) {
    VariableLocation base = {.reg = NO_REGISTER};
    Dwarf_Attribute attribute;
    Dwarf_Op *operation;
    size_t length;
    Dwarf_Attribute *found = dwarf_attr(&function->scopes.items[0]->die, DW_AT_frame_base, &attribute);
    if (dwarf_getlocation(found, &operation, &length) != 0 || length != 1 || !read_register(operation, &base))
        return (VariableLocation){.reg = NO_REGISTER};
    int64_t depth = base.reg == STACK_POINTER ? settled_stack_depth(function) : INT64_MAX;
    return depth == INT64_MAX ? base : (VariableLocation){.reg = CFA, .offset = base.offset - depth};
}

static bool read_piece(const Dwarf_Op *operations, size_t length, const VariableLocation *base,
                       VariableLocation *location) {
    if (length == 0)
        return false;
    if (operations->atom == DW_OP_fbreg) {
        location->kind = LOCATION_IN_MEMORY;
        location->reg = base->reg;
        location->offset = base->offset + (int64_t)operations->number;
    } else if (!read_register(operations, location)) {
        return false;
    }
    for (size_t i = 1; i < length; i++) {
        uint8_t atom = operations[i].atom;
        if (atom == DW_OP_plus_uconst && location->kind == LOCATION_IN_MEMORY)
            location->offset += (int64_t)operations[i].number;
        else if (atom == DW_OP_deref && location->kind == LOCATION_IN_MEMORY)
            location->kind = LOCATION_BEHIND_WORD;
        else if (atom == DW_OP_stack_value && location->kind != LOCATION_IS_VALUE)
            location->kind = location->kind == LOCATION_IN_MEMORY ? LOCATION_IS_VALUE : LOCATION_IN_MEMORY;
        else if (atom != DW_OP_GNU_uninit)
            return false;
    }
    return location->reg != NO_REGISTER;
}

static void add_pieces(VariableLocations *locations, VariableLocation location, const Dwarf_Op *operations,
                       size_t length, const VariableLocation *base) {
    uint64_t bit = 0;
    for (size_t first = 0, end = 0; first < length; first = ++end) {
        while (end < length && operations[end].atom != DW_OP_piece && operations[end].atom != DW_OP_bit_piece)
            end++;
        uint64_t bits = end == length ? 0 : operations[end].number * (operations[end].atom == DW_OP_piece ? 8 : 1);
        location.piece_start = bit / 8;
        location.piece_size = bits / 8;
        if ((bit | bits) % 8 == 0 && read_piece(operations + first, end - first, base, &location))
            LIST_ADD(*locations, location);
        bit += bits;
    }
}

const VariableLocations *locations_of(Function *function) {
    if (function->locations != NULL)
        return function->locations;
    function->locations = lasting(sizeof(VariableLocations));
    VariableLocation base = frame_base(function);
    FOR_EACH(variable, function->variables) {
        Dwarf_Attribute attribute;
        VariableLocation location = {.variable = variable};
        Dwarf_Addr list_base;
        Dwarf_Op *operations;
        size_t length;
        if (dwarf_attr(&variable->die, DW_AT_location, &attribute) == NULL)
            continue;
        for (ptrdiff_t next = 0; (next = dwarf_getlocations(&attribute, next, &list_base, &location.span.low,
                                                            &location.span.high, &operations, &length)) > 0;) {
            location.is_lasting = location.span.high == (Dwarf_Addr)-1;
            add_pieces(function->locations, location, operations, length, &base);
        }
    }
    return function->locations;
}

bool location_holds(const VariableLocation *location, uint64_t address) {
    if (location->is_lasting)
        return scope_covers(location->variable->scope, address);
    /* gcc gives an empty span to what holds between two statements that share an address. */
    return address == location->span.low || (location->span.low < address && address < location->span.high);
}

bool location_slot(const VariableLocation *location, Code code, FrameSlot *slot) {
    if (!location->is_lasting && !location_holds(location, code.address))
        code.address = location->span.low;
    return slot_at(code, location->reg, location->offset, slot);
}

FrameBases frame_bases_of(FrameSlot slot) {
    return (FrameBases){slot.base == CFA ? 0 : UNKNOWN_ADDRESS, slot.base == STACK_POINTER ? 0 : UNKNOWN_ADDRESS,
                        slot.base == FRAME_POINTER ? 0 : UNKNOWN_ADDRESS};
}

int64_t frame_address(FrameBases bases, FrameSlot slot) {
    int64_t base = slot.base == CFA ? bases.cfa : slot.base == STACK_POINTER ? bases.sp : bases.fp;
    return base == UNKNOWN_ADDRESS ? base : base + slot.offset;
}

static uint64_t distance_to(CodeRange span, uint64_t address) {
    /* Code that has run is likelier to have left something behind than code that is yet to run. */
    return address >= span.high ? address - span.high + 1 : address < span.low ? 4 * (span.low - address) : 0;
}

/* Optimised code shares slots, and moves instructions out of their scopes. 0 means that the variable is in scope. */
static uint64_t distance(const VariableLocation *location, uint64_t address) {
    const CodeScope *scope = location->variable->scope;
    if (scope_covers(scope, address))
        return location->is_lasting ? 0 : MIN(distance_to(location->span, address), 1);
    uint64_t least = UINT32_MAX;
    FOR_EACH(span, scope->spans) {
        least = MIN(least, distance_to(*span, address));
    }
    return least + 1;
}

/* Ranks the variables that DWARF puts at one address; the lowest wins. Being in scope counts most. Next comes having
   the slot for life, since optimised code may locate a variable in another one that has the same value. Last, an
   inlined function's parameter gives way to the caller's variable that was passed for it. */
static uint64_t claim(const VariableLocation *location, uint64_t address) {
    return 4 * distance(location, address) + 2 * !location->is_lasting + location->variable->is_parameter;
}

static bool is_same(FrameVariable a, FrameVariable b) {
    return a.variable != NULL && a.start == b.start && equal(a.variable->name, b.variable->name) &&
           equal(type_name(a.type), type_name(b.type));
}

static void narrow(int64_t *low, int64_t *high, int64_t edge, int64_t address) {
    if (edge <= address)
        *low = MAX(*low, edge);
    else
        *high = MIN(*high, edge);
}

FrameVariable frame_variable_at(Function *function, Code code, FrameBases bases, int64_t address) {
    FrameVariable best = {.low = INT32_MIN, .high = INT64_MAX / 16, .room_low = INT32_MIN, .room_high = INT64_MAX / 16};
    uint64_t best_claim = UINT64_MAX;
    uint64_t rival_claim = UINT64_MAX;
    FOR_EACH(location, *locations_of(function)) {
        const Variable *variable = location->variable;
        FrameSlot slot;
        if (location->kind != LOCATION_IN_MEMORY || variable->name == NULL || !location_slot(location, code, &slot))
            continue;
        int64_t start = frame_address(bases, slot);
        if (start == UNKNOWN_ADDRESS)
            continue;
        /* The type of a variable above the address does not matter, and may be costly to find. */
        const Type *type = start <= address ? variable_type(function, variable) : &type_opaque;
        int64_t end = start + (int64_t)(location->piece_size ?: type->size);
        bool owns_slot = location->is_lasting && location_holds(location, code.address);
        narrow(&best.low, &best.high, start, address);
        narrow(&best.low, &best.high, end, address);
        if (start > address || end <= address) {
            if (owns_slot)
                narrow(&best.room_low, &best.room_high, start > address ? start : end, address);
            continue;
        }
        FrameVariable occupant = best;
        occupant.variable = variable;
        occupant.type = type;
        occupant.start = start - (int64_t)location->piece_start;
        occupant.owns_slot = owns_slot;
        uint64_t its_claim = claim(location, code.address);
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
