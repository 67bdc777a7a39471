#include "evidence/follow.h"

#include "code/pointers.h"
#include "code/tail_call.h"
#include "evidence/trace_back.h"

/* In instructions. Evidence comes soon after the allocation, or not at all. */
enum { FRAME_BUDGET = 1500, CALLEE_BUDGET = 120, TOTAL_BUDGET = 12000, DEEPEST_CALLEE = 3 };

#define KEPT_REGISTERS (CALLEE_SAVED | REGISTER_BIT(RESULT_REGISTER))

typedef struct {
    Evidence *evidence;
    uint64_t start; /* the memory's nominal address */
    size_t frame;
    int callee_depth;
    unsigned step;
    const CodeScope *calling_routine; /* in the frame's own function, while a callee is followed */
} PointerSearch;

/* How the pointer leaves a function: as its result, or stored through one of its arguments. */
typedef struct {
    uint64_t result, second_result; /* a small struct comes back in two registers */
    uint64_t stored;
    int stored_through;
} PointerExit;

typedef struct {
    Code code;
    Pointers pointers;
} SearchPoint;

static PointerExit follow(PointerSearch *search, Code start, const Pointers *pointers, unsigned budget);

static void note_view(PointerSearch *search, ViewKind kind, const Type *type, uint64_t value) {
    if (search->callee_depth > 0 && kind == VIEW_POINTER)
        kind = VIEW_PARAMETER;
    evidence_add_view(search->evidence, (TypeView){kind, type, (int64_t)(value - search->start), search->step});
}

/* The pointer `value` is at an address, in code of the given routine. */
static void note_stored(PointerSearch *search, TypedAddress address, uint64_t value, Code code,
                        const CodeScope *routine) {
    AddressContent content = content_used_by(address, code);
    if (content.type->kind != TYPE_POINTER)
        return;
    const Variable *variable = content.is_part ? NULL : address.variable;
    const Type *target = type_target(content.type);
    bool is_passed = variable != NULL && variable->is_parameter && !address.name_is_pointer;
    note_view(search, is_passed ? VIEW_PARAMETER : VIEW_POINTER, target, value);
    /* A library's variables mean nothing to its users, but it may store into theirs. */
    const CodeScope *scope = address.variable != NULL ? address.variable->scope->routine : routine;
    if (routine_is_library(scope) && (address.variable != NULL || content.is_librarys) && !content.is_part)
        return;
    if (address.variable != NULL && routine_is_library(scope) && address.type->language == LANGUAGE_RUST)
        return;
    if (content.is_librarys || starts_with(content.name, "__"))
        return;
    bool is_elsewhere =
        (search->callee_depth > 0 && (variable != NULL || address.in_frame)) || (is_passed && scope->parent != NULL);
    evidence_add_holder(search->evidence, (PointerHolder){content.name, variable, (int64_t)(value - search->start),
                                                          target->kind != TYPE_OPAQUE, .frame = search->frame,
                                                          .in_callee = is_elsewhere});
}

static void note_variables(PointerSearch *search, Function *function, Code code, const Pointers *pointers) {
    FOR_EACH(location, *locations_of(function)) {
        const Variable *variable = location->variable;
        bool in_register = location->reg < N_REGISTERS && pointers->registers[location->reg] != 0;
        bool may_be_in_slot = pointers->n_slots != 0 && location->kind != LOCATION_IS_VALUE;
        if ((!in_register && !may_be_in_slot) || !location_holds(location, code.address))
            continue;
        FrameSlot slot;
        uint64_t value = may_be_in_slot && location_slot(location, code, &slot) ? pointers_in_slot(pointers, slot) : 0;
        bool is_object = location->kind == LOCATION_BEHIND_WORD;
        if (value == 0 && in_register && !is_object) {
            value = pointers->registers[location->reg] + location->offset;
            is_object = location->kind == LOCATION_IN_MEMORY;
        }
        if (value == 0)
            continue;
        const Type *type = variable_type(function, variable);
        if (!is_object) {
            TypedAddress address = {type, (int64_t)location->piece_start, .name = variable->name ?: "__",
                                    .variable = variable};
            note_stored(search, address, value, code, variable->scope->routine);
        } else if (location->piece_size == 0 && (type->kind == TYPE_ARRAY || type_is_class(type))) {
            note_view(search, VIEW_OBJECT, type, value);
            if (!variable->is_parameter && type->size == 0)
                evidence_add_holder(search->evidence,
                                    (PointerHolder){variable->name, variable, (int64_t)(value - search->start), true,
                                                    true, search->frame, search->callee_depth > 0});
        }
    }
}

static void note_store(PointerSearch *search, Function *function, Code code, TypedAddress address, uint64_t value,
                       PointerExit *exit) {
    note_stored(search, address, value, code, function_routine_at(function, code.address));
    const Variable *variable = address.variable;
    if (variable != NULL && variable->argument_register != NO_REGISTER && !address.in_frame && address.offset == 0 &&
        address.type->kind == TYPE_POINTER) {
        exit->stored = value;
        exit->stored_through = variable->argument_register;
    }
}

static void note_access(PointerSearch *search, Function *function, const AsmInstruction *at, const Pointers *pointers,
                        PointerExit *exit) {
    const AsmOperand *memory = instruction_memory(at);
    if (memory == NULL)
        return;
    if (pointers_address(pointers, memory) != 0) {
        search->evidence->first_user = MIN(search->evidence->first_user, search->frame);
        /* An inlined constructor often has no location for `this`. */
        const CodeScope *routine = function_routine_at(function, at->code.address);
        if (instruction_writes_memory(at))
            LIST_ADD(search->evidence->writes,
                     (PointerWrite){(int64_t)(pointers_address(pointers, memory) - search->start), memory->size,
                                    function->module, routine, search->frame,
                                    search->callee_depth > 0 ? search->calling_routine : routine});
        for (; routine != NULL && memory == &at->left; routine = routine_caller(routine))
            note_view(search, VIEW_HINT, routine_constructs(function->module, routine), search->start);
        return;
    }
    for (int word = 0; word < 2 && at->operation == OP_MOVE && at->target.kind == OPERAND_MEMORY; word++) {
        AsmOperand target = at->target;
        target.value += word * WORD_BYTES;
        uint64_t value = pointers_in_operand(pointers, at->code, &at->right, word);
        if (value != 0 && target.size >= (word + 1) * WORD_BYTES)
            note_store(search, function, at->code, address_of_operand(function, at, &target), value, exit);
    }
}

/* Returns the call's result. */
static uint64_t note_call(PointerSearch *search, Function *function, const AsmInstruction *call,
                          const Pointers *pointers) {
    Pointers arguments = {.registers[RESULT_ADDRESS_REGISTER] = pointers->registers[RESULT_ADDRESS_REGISTER]};
    for (int i = 0; i < N_ARGUMENT_REGISTERS; i++)
        arguments.registers[argument_registers[i]] = pointers->registers[argument_registers[i]];
    if (!pointers_any(&arguments))
        return 0;
    Callee callee = instruction_callee(call);
    if (is_one_of(callee.import, WORDS("memset", "memcpy", "memmove", "strcpy", "strncpy")))
        return arguments.registers[FIRST_ARGUMENT];
    Function *called = function_at(callee.code);
    if (called == NULL)
        return 0;
    const CodeScope *body = function_body(called);
    if (arguments.registers[RESULT_ADDRESS_REGISTER] != 0 && function_result_in_memory(called) != NULL)
        note_view(search, VIEW_OBJECT, function_result_in_memory(called), arguments.registers[RESULT_ADDRESS_REGISTER]);
    /* A smart pointer takes it, by a way that is too long to follow. */
    const char *name = dwarf_diename((Dwarf_Die *)&body->die);
    if (function != NULL && arguments.registers[FIRST_ARGUMENT] == 0 && arguments.registers[SECOND_ARGUMENT] != 0 &&
        routine_is_library(body) && starts_with_one_of(name, WORDS("unique_ptr", "shared_ptr", "reset")))
        evidence_add_holder(search->evidence,
                            (PointerHolder){call_receiver(function, call), NULL,
                                            (int64_t)(arguments.registers[SECOND_ARGUMENT] - search->start), true,
                                            .frame = search->frame});
    if (search->callee_depth == DEEPEST_CALLEE)
        return 0;
    if (search->callee_depth++ == 0)
        search->calling_routine = function != NULL ? function_routine_at(function, call->code.address) : NULL;
    PointerExit exit = follow(search, callee.code, &arguments, CALLEE_BUDGET);
    search->callee_depth--;
    return exit.result;
}

static void note_return(PointerSearch *search, Function *function, uint64_t value, PointerExit *exit) {
    Dwarf_Die *die = function != NULL ? &function->scopes.items[0]->die : NULL;
    const Type *type = die != NULL ? type_of(function->module, die) : NULL;
    /* What a function with no result leaves in the register is an accident. */
    if (value == 0 || (type != NULL && type->size < WORD_BYTES))
        return;
    exit->result = exit->result ?: value;
    if (type != NULL)
        note_view(search, equal(dwarf_diename(die), "allocate") ? VIEW_ALLOCATOR : VIEW_POINTER, type_target(type),
                  value);
    if (type != NULL && type->kind == TYPE_POINTER && type_target(type)->die.addr == NULL && search->callee_depth == 0)
        evidence_forget_casts(search->evidence);
}

static void note_returned_pair(PointerSearch *search, Function *function, const Pointers *pointers, PointerExit *exit) {
    const Type *type = function_result(function);
    if (type->kind != TYPE_STRUCT || type->size > 2 * WORD_BYTES)
        return;
    for (int word = 0; word < (int)type->size / WORD_BYTES; word++) {
        uint64_t value = pointers->registers[word == 0 ? RESULT_REGISTER : SECOND_RESULT_REGISTER];
        TypedAddress member = {type, .offset = word * WORD_BYTES};
        if (value != 0 && content_at(member).type->kind == TYPE_POINTER) {
            note_stored(search, member, value, (Code){NULL, 0}, function_body(function));
            exit->second_result = word == 1 ? value : exit->second_result;
        }
    }
}

/* Runs one instruction, and returns where the thread may go on. */
static int run(PointerSearch *search, SearchPoint *point, const AsmInstruction *at, uint64_t successors[2],
               PointerExit *exit) {
    Function *function = function_at(at->code);
    Pointers *pointers = &point->pointers;
    if (function != NULL) {
        note_variables(search, function, at->code, pointers);
        note_access(search, function, at, pointers, exit);
    }
    int count = instruction_successors(at, successors);
    bool is_tail_call = at->operation == OP_JUMP && function != NULL &&
                        (count == 0 || !scope_covers(function_body(function), successors[0]));
    uint64_t result = at->operation == OP_CALL || is_tail_call ? note_call(search, function, at, pointers) : 0;
    if (at->operation == OP_RETURN && function != NULL)
        note_returned_pair(search, function, pointers, exit);
    if (at->operation == OP_RETURN || is_tail_call) {
        note_return(search, function, is_tail_call ? result : pointers->registers[RESULT_REGISTER], exit);
        return 0;
    }
    /* The allocation succeeded. */
    if (pointers->compared_with_null && count == 2 && at->operation != OP_IF_OTHER) {
        successors[0] = successors[at->operation == OP_IF_UNEQUAL];
        count = 1;
    }
    pointers_run(pointers, at);
    if (at->operation == OP_CALL) {
        pointers->registers[RESULT_REGISTER] = result;
        const Function *called = function_at(instruction_callee(at).code);
        if ((called != NULL && die_flag(&called->scopes.items[0]->die, DW_AT_noreturn)) ||
            (function != NULL && !scope_covers(function_body(function), at->next)))
            return 0;
    }
    return pointers_any(pointers) ? count : 0;
}

/* Takes all branches, breadth first, and each instruction once. */
static PointerExit follow(PointerSearch *search, Code start, const Pointers *pointers, unsigned budget) {
    PointerExit exit = {0};
    Map seen = {0};
    LIST(SearchPoint) queue = {0};
    LIST_ADD(queue, (SearchPoint){start, *pointers});
    for (size_t head = 0; head < queue.count && head < budget && search->step < TOTAL_BUDGET; head++) {
        SearchPoint point = queue.items[head];
        const AsmInstruction *at = instruction_at(point.code);
        uint64_t successors[2];
        search->step++;
        for (int i = 0, count = at != NULL ? run(search, &point, at, successors, &exit) : 0; i < count; i++) {
            /* Paths that join may have the pointer in different registers. */
            point.code.address = successors[i];
            if (map_add(&seen, hash_number(successors[i], pointers_registers(&point.pointers) & KEPT_REGISTERS)))
                LIST_ADD(queue, point);
        }
    }
    free(queue.items);
    map_free(&seen);
    return exit;
}

static void note_tail_calls(PointerSearch *search, Code inner, Code caller, PointerExit *exit) {
    for (int i = 0; i < DEEPEST_CALLEE && (caller = tail_call_between(inner, caller)).module != NULL; i++)
        note_return(search, function_at(caller), exit->result, exit);
}

/* These return the block by way of a memcpy that the C library chooses when it is loaded, which cannot be followed. */
static bool duplicates_string(Code code) {
    uint64_t start;
    const char *symbol = code.module != NULL && module_is_runtime(code.module) ? module_symbol(code, &start) : NULL;
    return symbol != NULL && (strstr(symbol, "strdup") || strstr(symbol, "strndup") || strstr(symbol, "wcsdup"));
}

void follow_allocation(Evidence *evidence, const Question *question) {
    PointerSearch search = {evidence, NOMINAL_ADDRESS + question->facts.misalignment, .frame = 1};
    PointerExit exit = {.result = search.start};
    if (equal(question->allocator, "posix_memalign"))
        exit = (PointerExit){.stored = search.start, .stored_through = FIRST_ARGUMENT};
    for (; search.frame < question->born.depth && (exit.result | exit.second_result | exit.stored) != 0;
         search.frame++) {
        Code code = question->born.frames[search.frame];
        if (duplicates_string(code))
            continue;
        note_tail_calls(&search, question->born.frames[search.frame - 1], code, &exit);
        Pointers pointers = {
            .registers = {[RESULT_REGISTER] = exit.result, [SECOND_RESULT_REGISTER] = exit.second_result}};
        if (exit.result != 0)
            evidence->returned_offset = (int64_t)(exit.result - search.start);
        PointerExit passed_on = {0};
        Function *function = exit.stored != 0 ? function_at(code) : NULL;
        const AsmInstruction *call = function != NULL ? function_instruction_over(function, code.address) : NULL;
        if (call != NULL) {
            TypedAddress address = address_in_register(function, call, exit.stored_through);
            note_store(&search, function, code, address, exit.stored, &passed_on);
            if (address.in_frame && !address.is_indexed)
                pointers_set_slot(&pointers, address.slot, exit.stored);
        }
        exit = follow(&search, (Code){code.module, code.address + 1}, &pointers, FRAME_BUDGET);
        if (passed_on.stored != 0)
            exit = passed_on;
    }
}

void follow_register(Evidence *evidence, Code start, int reg, int64_t offset, uint64_t misalignment) {
    PointerSearch search = {evidence, NOMINAL_ADDRESS + misalignment, .frame = 0};
    assert(reg >= 0 && reg < N_REGISTERS);
    Pointers pointers = {0};
    pointers.registers[reg] = search.start + offset;
    follow(&search, start, &pointers, FRAME_BUDGET);
}
