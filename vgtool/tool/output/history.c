#include "output/history.h"

#include "naming/frame_kind.h"
#include "output/phrases.h"
#include "output/stacks.h"

/* Events that one line of the user's has caused share a sentence. */
typedef struct {
    const Trace *trace; /* of the first; NULL before any */
    UInt index;         /* of the first, in the history */
    Buffer *sentence;
    Bool has_copy, has_tensor;
} HistoryStep;

static void end_step(Finding *finding, HistoryStep *step) {
    if (step->trace == NULL)
        return;
    const Trace *use = finding->use.where;
    Frames frames = frames_of(step->trace);
    if (stacks_in_same_step(step->trace, use)) {
        buffer_add(step->sentence, " on the line of the use");
        finding_add_note(finding, step->sentence, NO_FRAMES, NULL);
    } else {
        Bool python_is_enough = step->trace->python != NULL && !stack_has_own_code(step->trace);
        frames.n_frames = python_is_enough ? 0 : stack_until_shared(frames, frames_of(use));
        Note *note = finding_add_note(finding, step->sentence, frames, step->trace->python);
        note->event = NOTE_HISTORY;
        note->history_index = step->index;
    }
    *step = (HistoryStep){.sentence = step->sentence};
}

/* Lazy binding saves and restores the registers of a call's arguments. */
static Bool is_by_dynamic_linker(const Trace *trace) {
    Frames frames = frames_of(trace);
    return frames.n_frames > 0 && string_starts_with(string_base_name(frames.frames[0].object), "ld-linux");
}

static void add_copy(Finding *finding, HistoryStep *step, const Copy *copy, Bool after_gap) {
    const Tensor *tensor = tensor_from_tag(copy->into);
    Bool certain = True, named = tensor != NULL && tensor_name(tensor, &certain) != NULL;
    Bool same_step = !after_gap && stacks_in_same_step(copy->trace, step->trace);
    Bool adds_nothing = (same_step && step->has_copy) || stacks_in_same_step(copy->trace, finding->use.where) ||
                        is_by_dynamic_linker(copy->trace);
    if (copy->trace == NULL || (adds_nothing && !named && !after_gap))
        return;
    if (!same_step) {
        end_step(finding, step);
        step->trace = copy->trace;
        step->index = (finding->provenance.source->read != NULL) + (UInt)(copy - finding->provenance.copies);
        buffer_add(step->sentence, after_gap ? "After more copies, copied" : "Copied");
    } else if (!step->has_copy) {
        buffer_add(step->sentence, " and copied");
    }
    if (tensor != NULL) {
        buffer_add(step->sentence, step->has_tensor ? ", then into " : " into ");
        phrase_tensor(step->sentence, tensor);
    }
    step->has_copy = True;
    step->has_tensor |= tensor != NULL;
}

void history_explain(Finding *finding) {
    const Provenance *provenance = &finding->provenance;
    HistoryStep step = {.sentence = buffer_new()};
    if (provenance->source->read != NULL && finding->seen.inspection != INSPECTED_FRESH) {
        step.trace = provenance->source->read;
        buffer_add(step.sentence, "First read");
    }
    for (UInt i = 0; i < provenance->n_copies; i++)
        add_copy(finding, &step, &provenance->copies[i], provenance->copies_omitted && i + 1 == provenance->n_copies);
    end_step(finding, &step);
    buffer_free(step.sentence);
}
