/* Finds the placement new expressions of a plain function.

   The watch is at the call of the constructor, since the arguments may still read what the storage held. gcc calls
   `operator new(size_t, void *)` before that, and clang calls nothing. So in clang's code a constructor's call is a
   placement if its object is none of the things that the compiler itself finds room for: a variable, a temporary, a
   member, a result, or a block from the usual `operator new`. Where it is one of those, the source may still tell. */
#include "watch/watch.h"

#include "code/source.h"
#include "types/layout.h"
#include "watch/new_expression.h"

typedef enum {
    CALLS_OTHER,
    CALLS_PLACEMENT_NEW, /* the standard one */
    CALLS_OWN_NEW,       /* a class's, or one that takes an arena */
    CALLS_FOR_NEW_ROOM,  /* which is fresh already, or is a thread's variable, or has just been cleared */
} CallPurpose;

static const char *callee_symbol(const AsmInstruction *call) {
    Callee callee = instruction_callee(call);
    uint64_t start;
    return callee.import ?: callee.code.module != NULL ? module_symbol(callee.code, &start) : NULL;
}

static bool clears_memory(Function *function) {
    AsmInstructions code = function_instructions(function);
    FOR_EACH(at, code) {
        if ((*at)->operation == OP_CALL && is_one_of(callee_symbol(*at), WORDS("memset", "calloc", "bzero")))
            return true;
    }
    return false;
}

static CallPurpose purpose_of(const AsmInstruction *call) {
    const char *symbol = callee_symbol(call);
    if (is_one_of(symbol, WORDS("_ZnwmPv", "_ZnamPv")))
        return CALLS_PLACEMENT_NEW;
    if (is_one_of(symbol, WORDS("_Znwm", "_Znam", "__cxa_allocate_exception")) ||
        starts_with_one_of(symbol, WORDS("_ZnwmRKSt9nothrow", "_ZnamRKSt9nothrow", "_ZnwmSt11align", "_ZnamSt11align",
                                         "__tls_get_addr", "__emutls", "_ZTW")))
        return CALLS_FOR_NEW_ROOM;
    if (symbol == NULL || (strstr(symbol, "nw") == NULL && strstr(symbol, "na") == NULL) ||
        strstr(demangle(symbol), "operator new") == NULL)
        return CALLS_OTHER;
    Function *callee = function_at(instruction_callee(call).code);
    return callee == NULL || clears_memory(callee) ? CALLS_FOR_NEW_ROOM : CALLS_OWN_NEW;
}

static CallPurpose purpose_behind(const PlainFunction *plain, ValueSource source) {
    return source.kind == VALUE_OF_CALL ? purpose_of(plain->code.items[source.index]) : CALLS_OTHER;
}

static bool may_be_constructor(const char *symbol) {
    return symbol != NULL && starts_with(symbol, "_Z") &&
           (strstr(symbol, "C1") != NULL || strstr(symbol, "C2") != NULL || strstr(symbol, "CI") != NULL);
}

static bool may_call_constructor(const AsmInstruction *at) {
    return at->operation == OP_CALL && may_be_constructor(callee_symbol(at));
}

static bool writes_through_pointer(const AsmInstruction *at) {
    return instruction_writes_memory(at) && at->target.reg != FRAME_POINTER && at->target.reg != STACK_POINTER;
}

/* ---- With a constructor ---- */

/* Whether bytes lie at this offset of `outer`, with room for the class, and no object of the class is declared there.
 */
static bool has_room_at(const Type *outer, int64_t offset, const Type *class, int depth) {
    if (offset < 0 || offset + class->size > outer->size || type_same(outer, class) || depth > DEEPEST_NESTING)
        return false;
    if (type_is_raw(outer))
        return outer->kind != TYPE_OPAQUE;
    if (outer->kind == TYPE_ARRAY)
        return has_room_at(outer->element, offset % (int64_t)outer->element->size, class, depth + 1);
    if (!type_is_class(outer))
        return false;
    bool has_room = false;
    FOR_EACH(field, layout_of(outer)->fields) {
        if (type_same(field->owner, class) || type_same(type_innermost(field->type), class))
            return false;
        has_room |= has_room_at(field->type, offset - (int64_t)field->start_bit / 8, class, depth + 1);
    }
    return has_room;
}

static bool global_has_room_at(const PlainFunction *plain, uint64_t address, const Type *class) {
    ElfModule *module = plain->function->module;
    uint64_t start;
    Dwarf_Die variable;
    return module_symbol((Code){module, address}, &start) != NULL &&
           die_static_near(&plain->function->scopes.items[0]->die, start, &variable) &&
           has_room_at(type_of(module, &variable), (int64_t)(address - start), class, 0);
}

static bool is_placement(const PlainFunction *plain, const AsmInstruction *call, ValueSource object,
                         const Type *class) {
    const Function *function = plain->function;
    CallPurpose purpose = purpose_behind(plain, object);
    if (purpose != CALLS_OTHER || !plain->is_clangs)
        return purpose == CALLS_PLACEMENT_NEW || purpose == CALLS_OWN_NEW;
    if (!routine_is_library(function_body(function)) && new_expression_makes_call(call->code))
        return true;
    switch (object.kind) {
    case VALUE_OF_VARIABLE:
        return !equal(object.variable->name, "this") ||
               (object.variable->scope == function_body(function) && !may_be_constructor(function_symbol(function)));
    case VALUE_FRAME_ADDRESS: {
        const VariableSlot *slot = plain_variable_at(plain, object.offset, call->code.address);
        return slot != NULL && has_room_at(slot->type, object.offset - slot->start, class, 0);
    }
    case VALUE_CONSTANT:
        return global_has_room_at(plain, object.offset, class);
    default:
        return object.kind == VALUE_OF_CALL || object.kind == VALUE_IN_MEMORY;
    }
}

/* Counts the parameters that the source has, and those that come in integer registers, such as `this`. */
static void count_parameters(Dwarf_Die *parent, uint32_t *own, uint32_t *in_registers) {
    FOR_EACH_CHILD(child, parent) {
        Dwarf_Die type;
        if (dwarf_tag(&child) == DW_TAG_GNU_formal_parameter_pack)
            count_parameters(&child, own, in_registers);
        if (dwarf_tag(&child) != DW_TAG_formal_parameter)
            continue;
        *own += !die_flag(&child, DW_AT_artificial);
        *in_registers += !die_reference(&child, DW_AT_type, &type) || dwarf_peel_type(&type, &type) != 0 ||
                         die_number(&type, DW_AT_encoding, 0) != DW_ATE_float;
    }
}

/* `T()` may zero the object between the making of its address and the call. A fixed address is made anew each time. */
static bool may_zero_before(const PlainFunction *plain, ValueSource object, size_t call) {
    bool may_zero = object.kind == VALUE_FRAME_ADDRESS || object.kind == VALUE_CONSTANT;
    for (size_t i = object.index + 1; i < call; i++)
        may_zero |= plain->code.items[i]->operation == OP_CALL || writes_through_pointer(plain->code.items[i]);
    return may_zero;
}

static void watch_constructor_call(FoundWatches *watches, const PlainFunction *plain, size_t index) {
    const AsmInstruction *call = plain->code.items[index];
    ValueSource object = plain_value_source(plain, index, FIRST_ARGUMENT);
    if (!plain->is_clangs && object.kind != VALUE_OF_CALL)
        return;
    const Function *callee = function_at(instruction_callee(call).code);
    const Type *class = callee != NULL ? routine_constructs(callee->module, function_body(callee)) : &type_opaque;
    if (callee == NULL || !type_is_class(class) || !is_placement(plain, call, object, class))
        return;
    WatchFacts facts = {WATCH_PLACEMENT, call->code.address, call->code.address, .reg = FIRST_ARGUMENT};
    uint32_t n_parameters = 0;
    count_parameters(&callee->scopes.items[0]->die, &n_parameters, &facts.n_arguments);
    /* The address of an array's element has no single source, so it may be from an allocator that clears its memory. */
    facts.may_be_zeroed = object.kind == VALUE_UNKNOWN || purpose_behind(plain, object) == CALLS_OWN_NEW ||
                          (n_parameters == 0 && may_zero_before(plain, object, index));
    watch_add_object(watches, (FoundWatch){facts, .type = class, .constructor = callee}, false);
}

/* ---- With no constructor and no initialiser ---- */

static bool is_result_of(const PlainFunction *plain, size_t index, int reg, size_t call) {
    ValueSource source = plain_value_source(plain, index, reg);
    return source.kind == VALUE_OF_CALL && source.index == call;
}

/* Returns false if the expression goes on to write to the call's result, or passes it on. Else sets *type to what a
   variable or the function's result says that it points to, if one does. */
static bool is_left_unwritten(const PlainFunction *plain, size_t call, const Type **type) {
    for (size_t i = call + 1; i < plain->code.count; i++) {
        const AsmInstruction *at = plain->code.items[i];
        int64_t offset;
        if ((at->operation == OP_CALL && is_result_of(plain, i, FIRST_ARGUMENT, call)) ||
            (writes_through_pointer(at) && at->target.reg != NO_REGISTER &&
             is_result_of(plain, i, at->target.reg, call)))
            return false;
        if (at->operation == OP_RETURN && is_result_of(plain, i, RESULT_REGISTER, call))
            *type = type_target(function_result(plain->function));
        if (at->operation != OP_MOVE || at->right.kind != OPERAND_REGISTER ||
            !plain_slot_of(plain, &at->target, &offset))
            continue;
        const VariableSlot *slot = plain_variable_at(plain, offset, at->code.address);
        if (slot != NULL && is_result_of(plain, i, at->right.reg, call))
            *type = type_target(slot->type);
    }
    return true;
}

static void watch_operator_call(FoundWatches *watches, const PlainFunction *plain, size_t index) {
    const AsmInstruction *call = plain->code.items[index];
    CallPurpose purpose = purpose_of(call);
    if ((purpose != CALLS_PLACEMENT_NEW && purpose != CALLS_OWN_NEW) || index + 1 == plain->code.count ||
        function_predecessors(plain->function, plain->code.items[index + 1]).count != 1)
        return;
    ValueSource size = plain_value_source(plain, index, FIRST_ARGUMENT);
    const Type *type = &type_opaque;
    /* An empty class has size 1, and shares its byte with other data. */
    if (size.kind != VALUE_CONSTANT || size.is_indexed || size.offset <= 1 || !is_left_unwritten(plain, index, &type))
        return;
    WatchFacts facts = {WATCH_PLACEMENT,        call->next,          call->code.address,
                        .reg = RESULT_REGISTER, .size = size.offset, .may_be_zeroed = purpose == CALLS_OWN_NEW};
    if (type->size == facts.size)
        watch_add_object(watches, (FoundWatch){facts, .type = type}, false);
    else if (purpose == CALLS_PLACEMENT_NEW)
        LIST_ADD(*watches, (FoundWatch){.facts = facts});
}

/* The instruction puts the pointer in `reg` into a variable, or returns it. */
static void watch_bare_pointer(FoundWatches *watches, const PlainFunction *plain, size_t index, int reg,
                               const Type *class) {
    enum { MOST_INSTRUCTIONS_AFTER_WRITE = 8 };
    for (size_t i = index - MIN(index, MOST_INSTRUCTIONS_AFTER_WRITE); i < index; i++) {
        const AsmInstruction *at = plain->code.items[i];
        if (may_call_constructor(at) || writes_through_pointer(at) ||
            (at->operation == OP_CALL && callee_symbol(at) == NULL))
            return;
    }
    uint64_t address = plain->code.items[index]->code.address;
    if (purpose_behind(plain, plain_value_source(plain, index, reg)) == CALLS_OTHER)
        watch_add_object(watches, (FoundWatch){{WATCH_PLACEMENT, address, address, .reg = reg}, .type = class}, false);
}

/* clang makes no code at all for these, so only the source can tell of them. */
static void watch_by_source(FoundWatches *watches, const PlainFunction *plain) {
    FOR_EACH(slot, plain->slots) {
        if (slot->variable->is_parameter || !type_is_class(type_target(slot->type)) ||
            !new_expression_is_bare(source_declaration(slot->variable), "="))
            continue;
        size_t store = plain_next_store(plain, slot->start, 0);
        if (store < plain->code.count && plain->code.items[store]->right.kind == OPERAND_REGISTER)
            watch_bare_pointer(watches, plain, store, plain->code.items[store]->right.reg, type_target(slot->type));
    }
    const Type *result = type_target(function_result(plain->function));
    for (size_t i = 0; i < plain->code.count && type_is_class(result); i++) {
        const AsmInstruction *at = plain->code.items[i];
        SourcePositions positions = at->operation == OP_RETURN ? source_positions(at->code) : (SourcePositions){0};
        if (positions.count == 1 && new_expression_is_bare(*positions.items, "return"))
            watch_bare_pointer(watches, plain, i, RESULT_REGISTER, result);
    }
}

void watch_placements(FoundWatches *watches, const PlainFunction *plain) {
    if (starts_with(function_producer(plain->function), "GNU C") &&
        !starts_with(function_producer(plain->function), "GNU C++"))
        return;
    for (size_t i = 0; i < plain->code.count; i++) {
        if (may_call_constructor(plain->code.items[i]))
            watch_constructor_call(watches, plain, i);
        if (plain->code.items[i]->operation == OP_CALL)
            watch_operator_call(watches, plain, i);
    }
    if (plain->is_clangs && !routine_is_library(function_body(plain->function)))
        watch_by_source(watches, plain);
}
