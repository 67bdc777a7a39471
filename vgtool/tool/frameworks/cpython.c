/* Reads a thread's Python frames from the interpreter's memory. It calls nothing there, so it needs no GIL.

   This runs at every malloc and free, and each different stack is kept for good. So a stack ends at the import that
   led to it, and after KEPT_FRAMES; but it always reaches the user's innermost frame, since that tells causes apart. */
#include "frameworks/cpython.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "base/cache.h"
#include "frameworks/adapter.h"
#include "frameworks/cpython_objects.h"
#include "frameworks/openmp.h"
#include "hooks/hooks.h"
#include "memory/blocks.h"
#include "trace/python_stack.h"
#include "vgcore/client.h"

enum { KEPT_FRAMES = 8, WALKED_FRAMES = 256, RECENT_CODES = 1 << 12, RECENT_SITES = 1 << 13 };
enum { REFERENCE_TAG_BITS = 3 }; /* 3.14 keeps flags in a frame's pointer to its code */

/* A code object that is alive. Its `serial` tells it from an earlier one at the same address. */
typedef struct {
    UWord key; /* its address */
    UWord serial;
    const PythonCode *code; /* NULL for a frame that is left out, such as one of the interpreter's shims */
} SeenCode;

typedef struct {
    UWord key; /* the address of its instruction */
    UWord serial;
    PythonSite *site;
    CodeOwner owner;
} SeenSite;

static SeenCode recent_codes[RECENT_CODES];
static const CPythonLayout *layout;
static Addr *thread_states; /* by ThreadId; 0 outside the interpreter */
static const PythonStack *shown_stack;
static Addr type_type;

static Addr pointer_in(Addr object, UInt offset) {
    return *(const Addr *)(object + offset);
}

static Bool on_code_freed(HookCall *call) {
    SeenCode *slot = CACHE_PLACE(recent_codes, call->arguments[0]);
    if (slot->key == call->arguments[0])
        *slot = (SeenCode){0};
    return False;
}

static const PythonCode *read_code(Addr object) {
    static const Hook destructor = {.on_entry = on_code_freed};
    static Addr code_type;
    Addr type = cpython_type_of(object);
    if (code_type == 0 && cpython_type_is_named(type, "code")) {
        code_type = type;
        hooks_add_at(&destructor, cpython_type_destructor(type));
    }
    if (type != code_type || !client_is_readable(object, CPYTHON_CODE_BYTES))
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
    return python_code_owner(code) != CODE_HIDDEN ? code : NULL;
}

/* The frame is readable. Returns NULL if it is left out. */
static const SeenSite *find_site(Addr frame) {
    static SeenSite recent[RECENT_SITES];
    static UWord serials;
    Addr object = pointer_in(frame, layout->frame_code) & ~(Addr)REFERENCE_TAG_BITS;
    SeenCode *known;
    if (!CACHE_FIND(recent_codes, object, &known))
        *known = (SeenCode){object, ++serials, read_code(object)};
    if (known->code == NULL)
        return NULL;

    Addr position = pointer_in(frame, layout->frame_position);
    if (layout->code_instructions == 0)
        position = object + 2 * (Long)(Int)position;
    SeenSite *seen;
    if (!CACHE_FIND(recent, position, &seen) || UNLIKELY(seen->serial != known->serial)) {
        Int offset = (Int)(position - object - layout->code_instructions);
        *seen = (SeenSite){position, known->serial, python_site(known->code, offset), python_code_owner(known->code)};
    }
    return seen;
}

static Addr innermost_frame(Addr state) {
    Addr frame;
    if (!client_read(&frame, state + layout->state_frame, sizeof frame) ||
        (layout->cframe_frame >= 0 && !client_read(&frame, frame + layout->cframe_frame, sizeof frame)))
        return 0;
    return frame;
}

static const PythonStack *read_frames(Addr frame, Bool brief) {
    PythonSite *sites[KEPT_FRAMES + 1];
    UInt depth = 0, kept = brief ? 0 : KEPT_FRAMES;
    Bool has_user_frame = False;
    for (UInt n = 0; frame != 0 && n < WALKED_FRAMES && client_is_readable(frame, CPYTHON_FRAME_BYTES); n++) {
        const SeenSite *seen = find_site(frame);
        frame = pointer_in(frame, layout->frame_caller);
        if (seen == NULL)
            continue;
        if (seen->owner == CODE_IMPORTER)
            break;
        has_user_frame |= seen->owner == CODE_USER;
        if (depth < kept || has_user_frame)
            sites[depth++] = seen->site;
        if (depth >= kept && has_user_frame)
            break;
    }
    return python_stack(sites, depth);
}

static const PythonStack *read_stack(ThreadId tid, Bool brief) {
    if (UNLIKELY(shown_stack != NULL))
        return shown_stack;
    if (thread_states[tid] == 0)
        tid = openmp_primary_thread(tid);
    return thread_states[tid] != 0 ? read_frames(innermost_frame(thread_states[tid]), brief) : NULL;
}

const CPythonLayout *cpython_layout(void) {
    return layout;
}

Addr cpython_type_type(void) {
    return type_type;
}

Bool cpython_is_inside(const HChar *function, const PythonStack **caller) {
    for (ThreadId tid = 0; tid < VG_N_THREADS; tid++) {
        Addr frame = thread_states[tid] != 0 ? innermost_frame(thread_states[tid]) : 0;
        for (UInt n = 0; frame != 0 && n < WALKED_FRAMES && client_is_readable(frame, CPYTHON_FRAME_BYTES); n++) {
            const SeenSite *seen = find_site(frame);
            frame = pointer_in(frame, layout->frame_caller);
            if (seen != NULL && seen->owner == CODE_LIBRARY && VG_STREQ(python_site_function(seen->site), function)) {
                *caller = read_frames(frame, True);
                return True;
            }
        }
    }
    return False;
}

void cpython_show_stack(const PythonStack *stack) {
    shown_stack = stack;
}

/* Only the forking thread lives on in the child, and new threads get the numbers of the others. */
static void after_fork_in_child(ThreadId survivor) {
    for (ThreadId tid = 0; tid < VG_N_THREADS; tid++)
        if (tid != survivor)
            thread_states[tid] = 0;
}

/* Not so for a program that has the interpreter linked in. */
static Bool is_only_python(const DebugInfo *object) {
    const HChar *name = VG_(basename)(VG_(DebugInfo_get_filename)(object));
    return VG_STREQN(6, name, "python") || VG_STREQN(9, name, "libpython");
}

/* The launcher sets PYTHONMALLOC=malloc, with which a free-threaded build refuses to start. Empty counts as unset. */
static void on_object(const DebugInfo *object) {
    static const HChar nothing = '\0';
    if (!is_only_python(object) || hooks_find_symbol(object, "_Py_MergeZeroLocalRefcount") == 0)
        return;
    const HChar *allocator = VG_(getenv)("PYTHONMALLOC");
    if (allocator != NULL && VG_STREQ(allocator, "malloc"))
        client_write((Addr)allocator, &nothing, 1);
}

/* The launcher sets PYTHONMALLOC, but the user may overrule that, and an isolated interpreter ignores it. A module is a
   small object, so its address shows which allocator is at work. */
static void after_import(HookCall *call) {
    Object block;
    if (layout != NULL && call->result != 0 && !blocks_object_at(call->result, &block))
        adapter_hidden_pool("Python", "its own allocator recycles small blocks",
                            "Set PYTHONMALLOC=malloc and leave out the options -E and -I");
}

/* A process has one interpreter: the first that runs. */
static Bool is_known_interpreter(Addr evaluator) {
    static Addr first;
    if (first == 0) {
        first = evaluator;
        const DebugInfo *object = VG_(find_DebugInfo)(VG_(current_DiEpoch)(), evaluator);
        layout = object != NULL ? cpython_layout_of(object) : NULL;
        type_type = layout != NULL ? hooks_find_symbol(object, "PyType_Type") : 0;
        if (layout != NULL)
            trace_set_python_reader(read_stack, VG_(DebugInfo_get_text_avma)(object),
                                    is_only_python(object) ? VG_(DebugInfo_get_text_size)(object) : 0);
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
    static const Hook evaluate = {
        .symbol = "_PyEval_EvalFrameDefault", .on_entry = on_evaluate, .on_return = after_evaluate};
    static const Hook import = {.symbol = "PyImport_ImportModule", .on_return = after_import};
    thread_states = VG_(calloc)("tensor.python.threads", VG_N_THREADS, sizeof *thread_states);
    VG_(atfork)(NULL, NULL, after_fork_in_child);
    hooks_observe_objects(on_object);
    hooks_add(&evaluate);
    hooks_add(&import);
}

const Adapter cpython_adapter = {.init = init};
