#include "trace/trace.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "arch/unwind.h"
#include "base/cache.h"
#include "base/hash.h"
#include "shadow/thread.h"
#include "vgcore/client.h"
#include "vgcore/debuginfo.h"
#include "vgcore/probe.h"
#include "vgcore/translate.h"

enum { DEEPEST_TRACE = 500 /* the core's limit for --num-callers */, N_RECENT = 1 << 12, RECENT_DEPTH = 32 };
enum { BRIEF_DEPTH = 6, HISTORY_DEPTH = 3, HISTORY_BUDGET = 100 };

/* A stack that was seen lately, and where its return addresses lay. Finding them all in place is several times cheaper
   than unwinding, since no load waits for another. */
typedef struct RecentTrace {
    UWord key;
    Addr sp;
    const Trace *trace;
    UInt depth_limit;
    UInt return_offsets[RECENT_DEPTH]; /* from sp, for ips[1] onward */
} RecentTrace;

static VgHashTable *traces;
static ULong n_traces;
static RecentTrace recent[N_RECENT];
static const RecentTrace *found_last;
static UInt generation;
static PythonReader python_reader;
static Addr interpreter_start;
static SizeT interpreter_size;

void trace_set_python_reader(PythonReader reader, Addr interpreter, SizeT size) {
    python_reader = reader;
    interpreter_start = interpreter;
    interpreter_size = size;
}

static const Trace *intern_in_epoch(DiEpoch epoch, const Addr *ips, UInt depth, const PythonStack *python) {
    ULong hash = hash_add(hash_add(0, epoch.n), (UWord)python);
    for (UInt i = 0; i < depth; i++)
        hash = hash_add(hash, ips[i]);
    if (traces == NULL)
        traces = VG_(HT_construct)("undefgrind.traces");
    Trace *trace = VG_(HT_lookup)(traces, hash);
    if (trace == NULL) {
        tl_assert(depth >= 1 && depth <= DEEPEST_TRACE);
        trace = VG_(perm_malloc)(sizeof *trace + depth * sizeof(Addr), sizeof(Addr));
        *trace = (Trace){.hash = hash, .python = python, .epoch = epoch, .depth = depth};
        bytes_move(trace->ips, ips, depth * sizeof(Addr));
        VG_(HT_add_node)(traces, trace);
        n_traces++;
    }
    return trace;
}

static const Trace *intern(const Addr *ips, UInt depth, const PythonStack *python) {
    return intern_in_epoch(VG_(current_DiEpoch)(), ips, depth, python);
}

const Trace *trace_with_python(const Trace *trace, const PythonStack *python) {
    return intern_in_epoch(trace->epoch, trace->ips, trace->depth, python);
}

void trace_note_loaded_objects(void) {
    if (generation == core_debug_info_generation())
        return;
    generation = core_debug_info_generation();
    unwind_forget();
    CACHE_CLEAR(recent);
}

static inline Bool still_holds(const RecentTrace *seen, const CodePoint *point, Addr stack_end) {
    const Trace *trace = seen->trace;
    if (seen->sp != point->sp || trace->ips[0] != point->ip ||
        point->sp + seen->return_offsets[trace->depth - 1] >= stack_end)
        return False;
    for (UInt i = 1; i < trace->depth; i++)
        if (probe_word(point->sp + seen->return_offsets[i]) != trace->ips[i] + 1)
            return False;
    return True;
}

static const Trace *unwind(const CodePoint *point, Addr stack_end, const PythonStack *python, UInt limit,
                           RecentTrace *seen) {
    Addr ips[DEEPEST_TRACE];
    CodePoint frame = *point;
    UInt depth = 1;
    ips[0] = point->ip;
    for (; depth < limit && unwind_frame(&frame, stack_end); depth++) {
        ips[depth] = frame.ip;
        if (depth < RECENT_DEPTH)
            seen->return_offsets[depth] = (Addr)arch_return_slot(frame.sp) - point->sp;
    }
    seen->depth_limit = limit;
    seen->trace = intern(ips, depth, python);
    seen->sp = depth <= RECENT_DEPTH ? point->sp : 0;
    return seen->trace;
}

static const Trace *find(ThreadId tid, const CodePoint *point, UInt limit, Bool in_heap_call) {
    Addr stack_end = client_readable_end(point->sp);
    CodePoint caller = *point;
    Bool has_caller = unwind_frame(&caller, stack_end);
    Bool brief = in_heap_call && has_caller && caller.ip - interpreter_start < interpreter_size;
    const PythonStack *python = python_reader != NULL ? python_reader(tid, brief) : NULL;
    if (!has_caller)
        return intern(&point->ip, 1, python);
    limit = VG_MIN(brief ? BRIEF_DEPTH : limit, (UInt)VG_(clo_backtrace_size));
    UWord key = hash_add(point->ip + (caller.ip << 20), point->sp + ((UWord)python << 16));
    RecentTrace *seen;
    Bool has_key = CACHE_FIND(recent, key, &seen);
    found_last = seen;
    if (has_key && still_holds(seen, point, stack_end) && seen->trace->python == python && seen->depth_limit == limit)
        return seen->trace;
    return unwind(point, stack_end, python, limit, seen);
}

const Trace *trace_at(ThreadId tid, const CodePoint *point) {
    return find(tid, point, DEEPEST_TRACE, False);
}

const Trace *trace_of_heap_call(ThreadId tid) {
    CodePoint point = thread_point(tid);
    return find(tid, &point, DEEPEST_TRACE, True);
}

/* An instruction is usually reached by the same calls as last time. */
const Trace *trace_for_history(ThreadId tid, TraceHistory *history) {
    CodePoint point = thread_point(tid);
    Bool is_short = history->n_new_stacks >= HISTORY_BUDGET;
    UInt limit = VG_MIN(is_short ? HISTORY_DEPTH : DEEPEST_TRACE, (UInt)VG_(clo_backtrace_size));
    const RecentTrace *seen = history->latest;
    if (seen != NULL && seen->depth_limit == limit && still_holds(seen, &point, ~0UL) &&
        seen->trace->python == (python_reader != NULL ? python_reader(tid, False) : NULL))
        return seen->trace;
    ULong before = n_traces;
    const Trace *trace = find(tid, &point, limit, False);
    history->latest = translate_makes_fast_code ? found_last : NULL;
    history->n_new_stacks += !is_short && n_traces != before;
    return trace;
}

const Trace *trace_of_thread(ThreadId tid) {
    CodePoint point = thread_point(tid);
    return trace_at(tid, &point);
}

const Trace *trace_of_ip(Addr ip) {
    return intern(&ip, 1, NULL);
}
