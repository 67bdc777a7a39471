/* Reads a thread's Python frames from the interpreter's memory. It calls nothing there, so it needs no GIL.

   This runs at every malloc and free, and each different stack is kept for good. So a stack ends at the import that
   led to it, and after KEPT_FRAMES; but it always reaches the user's innermost frame, since that tells causes apart. */
#include "tensor/adapter.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "core/client.h"
#include "instrument/hooks.h"
#include "tensor/cpython_objects.h"
#include "tensor/python_stack.h"

enum { KEPT_FRAMES = 8, WALKED_FRAMES = 256, RECENT_CODES = 1 << 12, RECENT_SITES = 1 << 13 };
enum { REFERENCE_TAG_BITS = 3 }; /* 3.14 keeps flags in a frame's pointer to its code */

/* A code object as it was seen last. `mark` tells it from a later one at the same address. */
typedef struct {
    Addr object;
    UWord mark;
    const PythonCode *code; /* NULL for the interpreter's own shims */
} SeenCode;

typedef struct {
    Addr position;
    UWord mark;
    PythonSite *site;
    CodeOwner owner;
} SeenSite;

static const CPythonLayout *layout;
static Addr *thread_states; /* by ThreadId; 0 outside the interpreter */

static Addr pointer_in(Addr object, UInt offset) {
    return *(const Addr *)(object + offset);
}

typedef struct {
    Addr start, end;
} Readable;

/* Neighbouring frames, and their code objects, mostly lie in one mapping. */
static inline Bool is_readable(Readable *known, Addr a, SizeT size) {
    if (LIKELY(a >= known->start && a < known->end && size <= known->end - a))
        return True;
    Addr end = client_readable_end(a);
    if (end == 0)
        return False;
    *known = (Readable){a, end};
    UChar last;
    return size <= end - a || client_read(&last, a + size - 1, 1);
}

static const PythonCode *read_code(Addr object) {
    if (!cpython_type_is_named(cpython_type_of(object), "code"))
        return NULL;
    const HChar *file = cpython_text(layout, pointer_in(object, layout->code_file));
    const HChar *function = cpython_text(layout, pointer_in(object, layout->code_name));
    LineTable lines = {.first_line = *(const Int *)(object + layout->code_first_line),
                       .has_columns = layout->minor_version >= 11};
    if (file == NULL || function == NULL || lines.first_line <= 0)
        return NULL;
    UChar *bytes = cpython_copy_bytes(pointer_in(object, layout->code_line_table), &lines.size);
    if (bytes == NULL)
        return NULL;
    lines.bytes = bytes;
    const PythonCode *code = python_code(file, function, &lines);
    VG_(free)(bytes);
    return code;
}

static __attribute__((noinline)) void read_site(SeenSite *seen, Addr object, Addr position, UWord mark) {
    static SeenCode recent[RECENT_CODES];
    SeenCode *known = &recent[(object >> 6 ^ object >> 18) % RECENT_CODES];
    if (known->object != object || known->mark != mark)
        *known = (SeenCode){object, mark, read_code(object)};
    *seen = (SeenSite){.position = position, .mark = mark, .owner = CODE_LIBRARY};
    if (known->code == NULL)
        return;
    seen->site = python_site(known->code, (Int)(position - object - layout->code_instructions));
    seen->owner = python_code_owner(known->code);
}

/* The frame and its code object are readable. */
static inline const SeenSite *find_site(Addr frame, Addr object) {
    static SeenSite recent[RECENT_SITES];
    Addr position = layout->code_instructions != 0 ? pointer_in(frame, layout->frame_position)
                                                   : object + 2 * (Long)(Int)pointer_in(frame, layout->frame_position);
    UWord mark = object + 3 * pointer_in(object, layout->code_line_table) +
                 (pointer_in(object, layout->code_file) << 16) + (pointer_in(object, layout->code_name) << 28) +
                 ((UWord)(UInt)pointer_in(object, layout->code_first_line) << 48);
    SeenSite *seen = &recent[(position >> 1 ^ position >> 14) % RECENT_SITES];
    if (UNLIKELY(seen->position != position || seen->mark != mark))
        read_site(seen, object, position, mark);
    return seen;
}

static Addr innermost_frame(Addr state) {
    Addr frame;
    if (!client_read(&frame, state + layout->state_frame, sizeof frame) ||
        (layout->cframe_frame >= 0 && !client_read(&frame, frame + layout->cframe_frame, sizeof frame)))
        return 0;
    return frame;
}

static const PythonStack *read_stack(ThreadId tid) {
    if (thread_states[tid] == 0)
        return NULL;
    PythonSite *sites[KEPT_FRAMES + 1];
    UInt depth = 0;
    Bool has_user_frame = False;
    Readable frames = {0}, codes = {0};
    Addr frame = innermost_frame(thread_states[tid]);
    for (UInt n = 0; frame != 0 && n < WALKED_FRAMES && is_readable(&frames, frame, CPYTHON_FRAME_BYTES); n++) {
        Addr object = pointer_in(frame, layout->frame_code) & ~(Addr)REFERENCE_TAG_BITS;
        if (is_readable(&codes, object, CPYTHON_CODE_BYTES)) {
            const SeenSite *seen = find_site(frame, object);
            if (seen->owner == CODE_IMPORTER)
                break;
            has_user_frame |= seen->owner == CODE_USER;
            if (seen->site != NULL && (depth < KEPT_FRAMES || has_user_frame))
                sites[depth++] = seen->site;
            if (depth >= KEPT_FRAMES && has_user_frame)
                break;
        }
        frame = pointer_in(frame, layout->frame_caller);
    }
    return python_stack(sites, depth);
}

/* Only the forking thread lives on in the child, and new threads get the numbers of the others. */
static void after_fork_in_child(ThreadId survivor) {
    for (ThreadId tid = 0; tid < VG_N_THREADS; tid++)
        if (tid != survivor)
            thread_states[tid] = 0;
}

/* A process has one interpreter: the first that runs. */
static Bool is_known_interpreter(Addr evaluator) {
    static Addr first;
    if (first == 0) {
        first = evaluator;
        const DebugInfo *object = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), evaluator);
        layout = object != NULL ? cpython_layout_of(object) : NULL;
        if (layout != NULL)
            trace_set_python_reader(read_stack);
    }
    return evaluator == first && layout != NULL;
}

/* A thread state outlives the outermost call that runs it, but may be freed soon after. */
static Bool on_evaluate(HookCall *call) {
    if (thread_states[call->tid] == call->arguments[0] || !is_known_interpreter(call->entry.ip))
        return False;
    call->saved[0] = thread_states[call->tid];
    thread_states[call->tid] = call->arguments[0];
    return True;
}

static void after_evaluate(HookCall *call) {
    thread_states[call->tid] = call->saved[0];
}

static void init(void) {
    static const Hook hook = {
        .symbol = "_PyEval_EvalFrameDefault", .on_entry = on_evaluate, .on_return = after_evaluate};
    thread_states = VG_(calloc)("tensor.python.threads", VG_N_THREADS, sizeof *thread_states);
    VG_(atfork)(NULL, NULL, after_fork_in_child);
    hooks_add(&hook);
}

const Adapter cpython_adapter = {.init = init};
