#include "watch/plain_function.h"

enum { MOST_PROLOGUE_INSTRUCTIONS = 4, REALIGNED_STACK_POINTER = -(1 << 30) };

uint64_t function_entry(const Function *function) {
    Dwarf_Addr entry;
    const CodeScope *body = function_body(function);
    return dwarf_entrypc((Dwarf_Die *)&body->die, &entry) == 0 ? entry : body->spans.items[0].low;
}

const char *function_symbol(const Function *function) {
    uint64_t start;
    const char *symbol = module_symbol((Code){function->module, function_entry(function)}, &start);
    return symbol != NULL && start == function_entry(function) && strchr(symbol, '.') == NULL ? symbol : NULL;
}

const char *function_producer(const Function *function) {
    Dwarf_Die unit;
    Dwarf_Attribute found;
    if (dwarf_diecu((Dwarf_Die *)&function_body(function)->die, &unit, NULL, NULL) == NULL)
        return "";
    return dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_producer, &found)) ?: "";
}

bool function_is_clangs(const Function *function) {
    return strstr(function_producer(function), "clang") != NULL;
}

bool function_receives_in(Function *function, const Variable *parameter, int reg) {
    FOR_EACH(location, *locations_of(function)) {
        if (location->variable == parameter && location->kind == LOCATION_IS_VALUE && location->reg == reg &&
            location->offset == 0 && location->piece_size == 0 && location_holds(location, function_entry(function)))
            return true;
    }
    return false;
}

/* gcc records its options. clang does not, but describes all calls only when it optimises. */
static bool says_unoptimised(const Function *function, bool is_clangs) {
    Dwarf_Die *die = (Dwarf_Die *)&function_body(function)->die;
    if (is_clangs)
        return !dwarf_hasattr(die, DW_AT_call_all_calls) && !dwarf_hasattr(die, DW_AT_GNU_all_call_sites);
    const char *producer = function_producer(function);
    const char *level = NULL;
    for (const char *option = producer; (option = strstr(option, " -O")) != NULL; option++)
        level = option;
    return starts_with(producer, "GNU C") &&
           (level != NULL ? starts_with(level, " -O0") : strstr(producer, " -") != NULL);
}

static bool find_frame_pointer(PlainFunction *plain) {
    for (size_t i = 0; i < MIN(plain->code.count, MOST_PROLOGUE_INSTRUCTIONS); i++) {
        FrameSlot slot;
        if (slot_at(plain->code.items[i]->code, FRAME_POINTER, 0, &slot) && slot.base == CFA) {
            plain->frame_pointer = slot.offset;
            return true;
        }
    }
    return false;
}

static bool realigns_stack(const PlainFunction *plain) {
    FOR_EACH(at, plain->code) {
        if ((*at)->operation == OP_AND && (*at)->target.kind == OPERAND_REGISTER && (*at)->target.reg == STACK_POINTER)
            return true;
    }
    return false;
}

bool plain_base_offset(const PlainFunction *plain, int reg, int64_t *offset) {
    *offset = reg == FRAME_POINTER ? plain->frame_pointer : REALIGNED_STACK_POINTER;
    return reg == FRAME_POINTER || (reg == STACK_POINTER && plain->is_realigned);
}

/* Returns false if a scalar moves from place to place, which gives optimised code away, or if a variable is addressed
   from a register that may change. */
static bool list_slots(PlainFunction *plain) {
    const VariableLocations *locations = locations_of(plain->function);
    plain->slots.items = scratch(locations->count * sizeof(VariableSlot));
    FOR_EACH(location, *locations) {
        const Type *type = variable_type(plain->function, location->variable);
        bool is_scalar = type->kind == TYPE_SCALAR || type->kind == TYPE_POINTER;
        if (is_scalar && !location->is_lasting && location->kind == LOCATION_IS_VALUE &&
            !die_flag((Dwarf_Die *)&location->variable->die, DW_AT_artificial))
            return false;
        int64_t base = 0;
        bool has_base = location->reg == CFA || plain_base_offset(plain, location->reg, &base);
        if (!has_base && (location->reg == STACK_POINTER || plain->is_realigned))
            return false;
        if (location->kind != LOCATION_IN_MEMORY || !location->is_lasting || location->piece_size != 0 || !has_base)
            continue;
        int64_t start = base + location->offset;
        plain->slots.items[plain->slots.count++] =
            (VariableSlot){location->variable, type, start, start + (int64_t)type->size};
    }
    return true;
}

const PlainFunction *plain_function(Function *function) {
    PlainFunction *plain = scratch(sizeof *plain);
    *plain = (PlainFunction){function, .is_clangs = function_is_clangs(function)};
    if (!says_unoptimised(function, plain->is_clangs) || function_body(function)->spans.count != 1 ||
        function_symbol(function) == NULL)
        return NULL;
    plain->code = function_instructions(function);
    plain->is_realigned = realigns_stack(plain);
    bool is_decoded = plain->code.count != 0 &&
                      plain->code.items[plain->code.count - 1]->next == function_body(function)->spans.items->high;
    return is_decoded && find_frame_pointer(plain) && list_slots(plain) ? plain : NULL;
}

bool plain_slot_of(const PlainFunction *plain, const AsmOperand *operand, int64_t *offset) {
    bool has_base = plain_base_offset(plain, operand->reg, offset);
    *offset += operand->value;
    return operand->kind == OPERAND_MEMORY && has_base;
}

bool plain_slot_used_by(const PlainFunction *plain, const AsmInstruction *at, int64_t *offset) {
    return plain_slot_of(plain, &at->right, offset) || plain_slot_of(plain, &at->left, offset) ||
           plain_slot_of(plain, &at->target, offset);
}

const VariableSlot *plain_variable_at(const PlainFunction *plain, int64_t offset, uint64_t address) {
    FOR_EACH(slot, plain->slots) {
        if (slot->start <= offset && offset < slot->end && scope_covers(slot->variable->scope, address))
            return slot;
    }
    return NULL;
}

size_t plain_next_store(const PlainFunction *plain, int64_t offset, size_t from) {
    for (; from < plain->code.count; from++) {
        const AsmInstruction *at = plain->code.items[from];
        int64_t written;
        if (instruction_writes_memory(at) && plain_slot_of(plain, &at->target, &written) && written == offset)
            break;
    }
    return from;
}
