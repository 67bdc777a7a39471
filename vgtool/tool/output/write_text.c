#include "output/writers.h"

#include "pub_tool_options.h"

#include "naming/frame_kind.h"
#include "output/phrases.h"
#include "output/stacks.h"
#include "naming/python_statement.h"
#include "vgcore/options.h"

static void add(Buffer *out, const HChar *string) {
    buffer_add_escaped(out, string, ESCAPE_LINE);
}

/* Some frameworks' names run to thousands of characters, nearly all of them template arguments. */
static void add_function(Buffer *out, const HChar *name) {
    enum { LONG_NAME = 240 };
    Bool shorten = VG_(strlen)(name) > LONG_NAME && VG_(strstr)(name, "operator<") == NULL;
    Buffer *shown = buffer_new();
    for (UInt depth = 0; *name != '\0'; name++) {
        depth -= *name == '>' && depth > 0;
        if (depth == 0)
            VG_(addBytesToXA)(shown, name, 1);
        if (shorten && *name == '<' && depth++ == 0)
            buffer_add(shown, "...");
    }
    add(out, buffer_string(shown));
    buffer_free(shown);
}

static void write_frame(Buffer *out, const Frame *frame, Bool first, Bool under_python) {
    VG_(xaprintf)(out, "   %s 0x%lX: ", first ? "at" : "by", frame->ip);
    add_function(out, frame->function != NULL ? frame->function : "???");
    if (frame->file != NULL) {
        const HChar *directory = core_shown_directory(frame->directory);
        buffer_add(out, " (");
        add(out, directory);
        buffer_add(out, directory[0] != '\0' ? "/" : "");
        add(out, frame->file);
        VG_(xaprintf)(out, ":%u)", frame->line);
    } else if (frame->object != NULL) {
        buffer_add(out, " (in ");
        add(out, under_python || object_is_preload(frame->object) ? string_base_name(frame->object) : frame->object);
        buffer_add(out, ")");
    }
    buffer_add(out, "\n");
}

static void write_python_frame(Buffer *out, const PythonFrame *frame, Bool first) {
    const HChar *source = python_statement(frame)->line;
    buffer_add(out, first ? "   at " : "   by ");
    add(out, string_base_name(frame->file));
    VG_(xaprintf)(out, ":%u in ", frame->line);
    add(out, frame->function);
    if (source != NULL) {
        buffer_add(out, ": ");
        add(out, source);
    }
    buffer_add(out, "\n");
}

/* Shows the innermost frames of a library, then the user's own however far out they are, but not the test runner that
   called those. */
static void write_python_stack(Buffer *out, const PythonStack *stack) {
    enum { LIBRARY_FRAMES = 3 };
    Int shown = 0;
    Bool user_seen = False;
    for (; stack != NULL && shown < VG_(clo_backtrace_size); stack = python_caller(stack)) {
        const PythonFrame *frame = python_frame(stack);
        user_seen |= !frame->is_library;
        if (!frame->is_library || (!user_seen && shown < LIBRARY_FRAMES))
            write_python_frame(out, frame, shown++ == 0);
    }
}

static void write_stack(Buffer *out, Frames frames, const PythonStack *python) {
    write_python_stack(out, python);
    UInt count = python != NULL ? stack_inside_python(frames) : frames.n_frames;
    for (UInt i = 0; i < count; i++)
        write_frame(out, &frames.frames[i], i == 0, python != NULL);
}

HChar *text_place(const Trace *trace) {
    const PythonFrame *python = python_user_frame(trace->python);
    Frame place = {.file = python != NULL ? python->file : NULL, .line = python != NULL ? python->line : 0};
    Frames frames = frames_of(trace);
    for (UInt i = 0; i < frames.n_frames && place.file == NULL; i++) {
        if (!frame_is_system(&frames.frames[i]))
            place = frames.frames[i];
    }
    if (place.file == NULL)
        return NULL;
    Buffer *out = buffer_new();
    add(out, string_base_name(place.file));
    VG_(xaprintf)(out, ":%u", place.line);
    return buffer_finish(out);
}

void text_write_notes(Buffer *out, const Finding *finding) {
    for (Word i = 0; i < VG_(sizeXA)(finding->notes); i++) {
        const Note *note = finding_note(finding, i);
        buffer_add(out, " ");
        add(out, note->sentence);
        buffer_add(out, "\n");
        write_stack(out, note->frames, note->python);
    }
}

/* The user's frame, if it has called a library's function such as torch.save, numpy.savez or save_pretrained. */
static const PythonFrame *find_saving_frame(const PythonStack *stack) {
    Bool saves = False;
    for (; stack != NULL && python_frame(stack)->is_library; stack = python_caller(stack))
        saves |= string_starts_with(python_frame(stack)->function, "save");
    return saves && stack != NULL ? python_frame(stack) : NULL;
}

/* A checksum or a system call deep in a serialiser says nothing to the person who saved a tensor, or who loops over a
   DataLoader. */
static void write_lead(Buffer *out, const Finding *finding) {
    const PythonStack *stack = finding->use.where->python;
    Bool is_batch = finding->use.kind == FINDING_WORKER_BATCH;
    const PythonFrame *frame = is_batch ? python_user_frame(stack) : find_saving_frame(stack);
    if (frame == NULL || frame->is_library || finding->tensor == NULL)
        return;
    Buffer *lead = buffer_new();
    buffer_add(lead, "Unwritten elements of ");
    phrase_tensor(lead, finding->tensor);
    VG_(xaprintf)
    (lead, " are %s %s:%u", is_batch ? "in a batch for" : "saved at", string_base_name(frame->file), frame->line);
    add(out, buffer_string(lead));
    buffer_add(out, "\n");
    buffer_free(lead);
}

void text_write_finding(Buffer *out, const Finding *finding) {
    write_lead(out, finding);
    add(out, finding->headline);
    buffer_add(out, "\n");
    write_stack(out, frames_of(finding->use.where), finding->use.where->python);
    text_write_notes(out, finding);
    if (finding->test != NULL) {
        buffer_add(out, " During the test ");
        add(out, finding->test);
        buffer_add(out, "\n");
    }
}
