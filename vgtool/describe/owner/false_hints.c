/* An inlined constructor often has no location for `this`, so a block that it writes to is taken for an object of its
   class. But a constructor also writes to the buffers that it allocates or is given. */
#include "owner/owner.h"

#include "evidence/access.h"

static bool is_under_construction(const Question *question, const Type *type) {
    for (size_t frame = 1; frame < question->born.depth; frame++) {
        Function *function;
        const AsmInstruction *call = instruction_in_frame(question->born, frame, &function);
        const CodeScope *routine = call != NULL ? function_routine_at(function, call->code.address) : NULL;
        for (; routine != NULL; routine = routine_caller(routine)) {
            if (type_same(routine_constructs(function->module, routine), type))
                return true;
        }
    }
    return false;
}

/* Whether the block is kept as bytes, and has room for more than the one object. */
static bool is_buffer(const Evidence *evidence, const Question *question, const Type *type) {
    FOR_EACH(view, evidence->views) {
        if (view->kind == VIEW_POINTER && view->offset == 0 && view->type->kind == TYPE_SCALAR && view->type->size == 1)
            return question->facts.size_bytes > type->size;
    }
    return false;
}

bool owner_drop_false_hints(Evidence *evidence, const Question *question) {
    bool has_dropped = false;
    FOR_EACH(view, evidence->views) {
        if (view->kind == VIEW_HINT && view->step != STEP_OF_DECLARATION && type_is_class(view->type) &&
            (is_under_construction(question, view->type) || is_buffer(evidence, question, view->type))) {
            view->type = &type_opaque;
            has_dropped = true;
        }
    }
    return has_dropped;
}

void owner_without_false_hints(const Question *question, MemoryOwner *owner) {
    if (owner->certain || owner->is_from_read || owner->object.type == NULL)
        return;
    Evidence evidence = NO_EVIDENCE;
    BlockClues clues = owner_gather_evidence(&evidence, question);
    if (owner_drop_false_hints(&evidence, question)) {
        MemoryOwner other = {.certain = true, .name = owner->name, .high = (int64_t)question->facts.size_bytes};
        owner_from_evidence(&evidence, question, clues.call, 1, &other);
        if (other.object.type == NULL ||
            !type_same(type_innermost(other.object.type), type_innermost(owner->object.type)))
            *owner = other;
    }
    evidence_free(&evidence);
}
