#include "output/stacks.h"

#include "base/buffer.h"
#include "naming/frame_kind.h"
#include "trace/python.h"

UInt stack_inside_python(Frames frames) {
    if (frames.n_frames == 0 || string_equals(frames.frames[0].function, "undefgrind_client_request"))
        return 0;
    UInt count = 1;
    for (UInt i = 0; i < frames.n_frames && !string_starts_with(frames.frames[i].function, "_PyEval_EvalFrame"); i++) {
        if (!frame_is_interpreter(&frames.frames[i]))
            count = i + 1;
    }
    return count;
}

/* From the innermost frame of the user's outward. */
static Frames own_frames(const Trace *trace) {
    Frames frames = frames_of(trace);
    Bool python = trace->python != NULL;
    if (python)
        frames.n_frames = stack_inside_python(frames);
    for (; frames.n_frames > 0; frames.frames++, frames.n_frames--) {
        const Frame *frame = frames.frames;
        if (!frame_is_system(frame) && !(python && (frame->line == 0 || frame_is_interpreter(frame))))
            break;
    }
    return frames;
}

Bool stack_has_own_code(const Trace *trace) {
    return own_frames(trace).n_frames > 0;
}

static Bool same_place(const Frame *one, const Frame *other) {
    if (one->line == 0 || one->file == NULL)
        return one->ip == other->ip;
    return one->line == other->line && string_equals(other->file, one->file);
}

/* Either may have been cut short by --num-callers. */
static Bool go_on_alike(Frames one, UInt i, Frames other, UInt j) {
    for (; i < one.n_frames && j < other.n_frames; i++, j++) {
        if (!same_place(&one.frames[i], &other.frames[j]))
            return False;
    }
    return True;
}

static Bool same_python_line(const PythonFrame *one, const PythonFrame *other) {
    return one == NULL || other == NULL ? one == other : one->file == other->file && one->line == other->line;
}

Bool stacks_in_same_step(const Trace *one, const Trace *other) {
    if (one == NULL || other == NULL)
        return False;
    if (!same_python_line(python_user_frame(one->python), python_user_frame(other->python)))
        return False;
    Frames own = own_frames(one), others = own_frames(other);
    if (own.n_frames > 0 && others.n_frames > 0)
        return go_on_alike(own, 0, others, 0);
    return own.n_frames == others.n_frames &&
           (one->python != NULL || go_on_alike(frames_of(one), 0, frames_of(other), 0));
}

UInt stack_until_shared(Frames frames, Frames shown) {
    for (UInt i = 0; i < frames.n_frames; i++) {
        for (UInt j = 0; j < shown.n_frames && !frame_is_system(&frames.frames[i]); j++) {
            if (go_on_alike(frames, i, shown, j))
                return i + 1;
        }
    }
    return frames.n_frames;
}
