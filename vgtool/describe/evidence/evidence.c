#include "evidence/evidence.h"

void evidence_add_view(Evidence *evidence, TypeView view) {
    if (view.type->kind == TYPE_OPAQUE || view.offset < 0)
        return;
    FOR_EACH(earlier, evidence->views) {
        if (earlier->type == view.type && earlier->offset == view.offset && earlier->kind == view.kind)
            return;
    }
    LIST_ADD(evidence->views, view);
}

void evidence_add_holder(Evidence *evidence, PointerHolder holder) {
    if (holder.name == NULL || equal(holder.name, "this") || holder.offset < 0)
        return;
    FOR_EACH(earlier, evidence->holders) {
        if (equal(earlier->name, holder.name) && earlier->frame == holder.frame)
            return;
    }
    LIST_ADD(evidence->holders, holder);
}

void evidence_forget_casts(Evidence *evidence) {
    FOR_EACH(view, evidence->views) {
        if (!type_is_class(view->type) && view->kind == VIEW_POINTER)
            view->kind = VIEW_PARAMETER;
    }
    FOR_EACH(holder, evidence->holders) {
        holder->is_typed = false;
    }
}

void evidence_free(Evidence *evidence) {
    free(evidence->views.items);
    free(evidence->holders.items);
    free(evidence->writes.items);
}

/* Whether a holder only keeps the pointer until a later one, its real owner, takes it. */
static bool gives_way(const Evidence *evidence, const Question *question, const PointerHolder *holder,
                      const PointerHolder *later) {
    if (later->in_callee || holder->is_object)
        return false;
    if (holder->in_callee || later->is_object)
        return true;
    if (holder->variable == NULL)
        return false;
    bool later_is_parameter = later->variable != NULL && later->variable->is_parameter;
    if (holder->variable->is_parameter || later_is_parameter)
        return !later_is_parameter;
    if (!holder->is_typed)
        return later->is_typed || later->variable == NULL || later->frame > holder->frame;
    bool is_returned =
        later->frame > holder->frame ||
        (later->variable != NULL && later->variable->scope->routine->depth < holder->variable->scope->routine->depth);
    bool is_stopgap = is_one_of(holder->name, WORDS("p", "q", "r", "ptr", "tmp", "temp", "mem", "raw", "res", "ret"));
    if (is_returned)
        return is_stopgap || (later->frame > holder->frame && evidence->first_user > holder->frame);
    return later->variable == NULL && (is_stopgap || starts_with(question->allocator, "realloc"));
}

/* The variables inside strdup and its like mean nothing to the user. */
static bool is_runtimes(const Question *question, const PointerHolder *holder) {
    const ElfModule *module = holder->frame < question->born.depth ? question->born.frames[holder->frame].module : NULL;
    return question->facts.storage == STORAGE_BLOCK && holder->variable != NULL && module != NULL &&
           module_is_runtime(module);
}

const PointerHolder *evidence_choose_holder(const Evidence *evidence, const Question *question, int64_t offset) {
    const PointerHolder *best = NULL;
    /* First those that point to the object itself, then those that point to the block around it. */
    for (int pass = 0; pass < 2 && (best == NULL || best->in_callee); pass++) {
        FOR_EACH(holder, evidence->holders) {
            bool points_there = pass == 0 ? holder->offset == offset
                                          : holder->offset == 0 || holder->offset == evidence->returned_offset;
            if (points_there && !is_runtimes(question, holder) &&
                (best == NULL || gives_way(evidence, question, best, holder)))
                best = holder;
        }
    }
    return best != NULL && !best->in_callee ? best : NULL;
}
