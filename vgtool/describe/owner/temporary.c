/* Finds the temporary in a stack slot that several objects use in turn. Debug information has no temporaries, and gives
   a variable its slot for its whole block, even before its declaration. So this asks the calls that came just before
   the read what they took the slot for. */
#include "owner/owner.h"

#include "code/source.h"
#include "evidence/trace_back.h"
#include "path/members.h"

enum { LONGEST_WAY_BACK = 256 };

typedef struct {
    const Question *question;
    Function *function;
    Extent object;
    const char *field;
    bool is_done; /* an earlier occupant of the slot was reached */
} TemporarySearch;

static bool is_declared_later(const Variable *variable, Code code) {
    SourcePosition declaration = source_declaration(variable);
    SourcePositions positions = source_positions(code);
    FOR_EACH(position, positions) {
        if (position->routine == variable->scope->routine)
            return position->line != 0 && position->line < declaration.line && equal(position->path, declaration.path);
    }
    return false;
}

/* A later call may have been given only a part of the object, so a larger class with the same member replaces it. */
static void note_argument(TemporarySearch *search, const AsmInstruction *call, int reg, const Type *class) {
    const PlaceFacts *facts = &search->question->facts;
    if (!type_is_class(class) || type_is_raw(class) || search->is_done)
        return;
    TypedAddress address = address_in_register(search->function, call, reg);
    FrameBases bases = {facts->cfa, facts->sp, facts->fp};
    int64_t start = address.in_frame && !address.is_indexed ? frame_address(bases, address.slot) : UNKNOWN_ADDRESS;
    if (start == UNKNOWN_ADDRESS)
        return;
    Extent object = {class, 8 * start, 8 * class->size};
    if (!extent_covers(object, (int64_t)facts->bit))
        return;
    const char *field = path_to(object, (int64_t)facts->bit, search->question).field ?: "";
    search->is_done = search->object.type != NULL && !equal(field, search->field);
    if (!search->is_done && object.length_bits > search->object.length_bits) {
        search->object = object;
        search->field = field;
    }
}

static void note_call(TemporarySearch *search, const AsmInstruction *call) {
    const Function *callee = function_at(instruction_callee(call).code);
    if (callee == NULL)
        return;
    note_argument(search, call, RESULT_ADDRESS_REGISTER, function_result_in_memory(callee) ?: &type_opaque);
    FOR_EACH(parameter, callee->variables) {
        if (parameter->argument_register != NO_REGISTER)
            note_argument(search, call, parameter->argument_register, type_target(variable_type(callee, parameter)));
    }
}

static Extent latest_temporary(const Question *question, Function *function, Code code) {
    TemporarySearch search = {question, function, .is_done = false};
    const AsmInstruction *queue[LONGEST_WAY_BACK] = {function_instruction_over(function, code.address)};
    Map seen = {0};
    for (size_t head = 0, tail = queue[0] != NULL; head < tail && !search.is_done; head++) {
        if (queue[head]->operation == OP_CALL)
            note_call(&search, queue[head]);
        AsmInstructions before = function_predecessors(function, queue[head]);
        FOR_EACH(previous, before) {
            if (tail < LONGEST_WAY_BACK && map_add(&seen, (*previous)->code.address))
                queue[tail++] = *previous;
        }
    }
    map_free(&seen);
    return search.object;
}

void owner_as_temporary(const Question *question, MemoryOwner *owner) {
    Code code = question->born.depth > 0 ? question->born.frames[0] : (Code){NULL, 0};
    Function *function = code.module != NULL ? function_at(code) : NULL;
    if (function == NULL || language_of_code(code) != LANGUAGE_C)
        return;
    bool is_too_early = owner->variable != NULL && is_declared_later(owner->variable, code);
    if (!is_too_early && (owner->variable != NULL || (owner->object.type != NULL && owner->certain)))
        return;
    Extent object = latest_temporary(question, function, code);
    if (is_too_early || object.type != NULL)
        *owner = (MemoryOwner){object, .certain = object.type == NULL || members_confirm(object, question),
                               .low = owner->low, .high = owner->high};
}
