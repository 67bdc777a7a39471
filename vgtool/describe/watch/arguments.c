/* Finds where a function's scalar parameters arrive, and where it leaves a scalar result. */
#include "watch/watch.h"

/* The bytes that hold the value of a number, an enum or a pointer. 0 for anything else. */
static uint64_t scalar_bytes(const Type *type) {
    if (type->kind != TYPE_SCALAR && type->kind != TYPE_POINTER)
        return 0;
    return die_number((Dwarf_Die *)&type->die, DW_AT_encoding, 0) == DW_ATE_complex_float ? 0
                                                                                          : type_value_bits(type) / 8;
}

static bool is_float(const Type *type) {
    return type->kind == TYPE_SCALAR && die_number((Dwarf_Die *)&type->die, DW_AT_encoding, 0) == DW_ATE_float;
}

/* The prologue moves each parameter to its slot, unless the caller has put it there. */
static bool find_in_plain(const PlainFunction *plain, const Variable *parameter, WatchFacts *facts) {
    FOR_EACH(slot, plain->slots) {
        if (slot->variable != parameter)
            continue;
        size_t store = plain_next_store(plain, slot->start, 0);
        ValueSource source = {VALUE_STACK_ARGUMENT, .offset = slot->start};
        if (slot->start < 0) {
            const AsmOperand *stored = store < plain->code.count ? &plain->code.items[store]->right : NULL;
            if (stored == NULL || stored->kind != OPERAND_REGISTER || facts->size > WORD_BYTES)
                return false;
            source = plain_value_source(plain, store, stored->reg);
        }
        facts->is_in_memory = source.kind == VALUE_STACK_ARGUMENT;
        facts->reg = facts->is_in_memory ? STACK_POINTER : source.reg;
        facts->offset = facts->is_in_memory ? source.offset + WORD_BYTES : 0;
        return facts->is_in_memory || source.kind == VALUE_ON_ENTRY;
    }
    return false;
}

static bool find_in_optimised(Function *function, const Variable *parameter, int expected, WatchFacts *facts) {
    facts->reg = expected;
    return facts->size <= WORD_BYTES && function_receives_in(function, parameter, expected);
}

static void watch_parameters(FoundWatches *watches, Function *function, const PlainFunction *plain) {
    uint64_t entry = function_entry(function);
    int position = 0;
    int n_floats = 0;
    FOR_EACH(variable, function->variables) {
        if (!variable->is_parameter || variable->scope != function_body(function))
            continue;
        bool is_artificial = die_flag(&variable->die, DW_AT_artificial);
        const Type *type = variable_type(function, variable);
        int expected = is_float(type) ? FIRST_FLOAT_ARGUMENT + n_floats++ : variable->argument_register;
        WatchFacts facts = {WATCH_ARGUMENT, entry, entry, .size = scalar_bytes(type)};
        position += !is_artificial;
        if (facts.size == 0 || (is_artificial && variable->name == NULL))
            continue;
        if (plain != NULL ? find_in_plain(plain, variable, &facts)
                          : find_in_optimised(function, variable, expected, &facts))
            LIST_ADD(*watches, (FoundWatch){facts, .name = variable->name ?: format("#%d", position)});
    }
}

/* What is known, on the way back from a return, of where its result is. */
typedef struct {
    const PlainFunction *plain;
    Map visited;
    int reg;
} ResultSearch;

static bool is_stack_check(const AsmInstruction *branch) {
    const AsmInstruction *next = instruction_at((Code){branch->code.module, branch->next});
    return next != NULL && next->operation == OP_CALL && equal(instruction_callee(next).import, "__stack_chk_fail");
}

/* `slot` is 0 while the result is in its register. clang collects it in a slot that has no variable. */
static bool is_set_before(ResultSearch *search, const AsmInstruction *after, int64_t slot, int depth) {
    enum { LONGEST_WAY = 4096 };
    const PlainFunction *plain = search->plain;
    if (after == plain->code.items[0] || depth > LONGEST_WAY)
        return false;
    if (!map_add(&search->visited, hash_number(after->code.address, slot)))
        return true;
    AsmInstructions before = function_predecessors(plain->function, after);
    FOR_EACH(item, before) {
        const AsmInstruction *at = *item;
        int64_t offset;
        int64_t wanted = slot;
        if (slot != 0 && instruction_writes_memory(at) && plain_slot_of(plain, &at->target, &offset) && offset == slot)
            continue;
        if (slot == 0 && instruction_is_jump(at) && at->operation != OP_JUMP && !is_stack_check(at))
            return false;
        if (slot == 0 && (at->changed & REGISTER_BIT(search->reg)) && at->operation != OP_AND) {
            if (at->right.kind == OPERAND_REGISTER && plain->is_clangs && at->right.reg == search->reg)
                wanted = 0;
            else if (plain->is_clangs && plain_slot_of(plain, &at->right, &offset) && at->right.index == NO_REGISTER &&
                     plain_variable_at(plain, offset, at->code.address) == NULL)
                wanted = offset;
            else
                continue;
        }
        if (!is_set_before(search, at, wanted, depth + 1))
            return false;
    }
    return true;
}

/* A C function may end without a result if its caller takes none. */
static bool always_has_result(const PlainFunction *plain, const AsmInstruction *at, int reg) {
    if (starts_with(function_symbol(plain->function), "_Z"))
        return true;
    ResultSearch search = {plain, .reg = reg};
    bool is_set = is_set_before(&search, at, 0, 0);
    map_free(&search.visited);
    return is_set;
}

/* The optimiser may drop a result that no caller takes, and the debug information does not tell. */
static void watch_results(FoundWatches *watches, const PlainFunction *plain) {
    const Type *type = function_result(plain->function);
    int reg = is_float(type) ? FLOAT_RESULT_REGISTER : RESULT_REGISTER;
    uint64_t size = scalar_bytes(type);
    FOR_EACH(at, plain->code) {
        uint64_t address = (*at)->code.address;
        if (size != 0 && size <= WORD_BYTES && (*at)->operation == OP_RETURN && always_has_result(plain, *at, reg))
            LIST_ADD(*watches, (FoundWatch){.facts = {WATCH_RESULT, address, address, .reg = reg, .size = size}});
    }
}

void watch_arguments(FoundWatches *watches, Function *function, const PlainFunction *plain) {
    if (function_symbol(function) != NULL)
        watch_parameters(watches, function, plain);
    if (plain != NULL)
        watch_results(watches, plain);
}
