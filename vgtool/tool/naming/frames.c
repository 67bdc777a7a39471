#include "naming/frames.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_xarray.h"

#include "base/hash.h"
#include "naming/describer.h"
#include "naming/frame_kind.h"
#include "naming/modules.h"

enum { DEEPEST_INLINING = 128, MOST_TAIL_CALLS = 3 };

/* The frames of one address, or of one trace. */
typedef struct CachedFrames {
    struct CachedFrames *next;
    UWord key;
    UInt n_frames;
    Frame frames[];
} CachedFrames;

static const CachedFrames *remember(VgHashTable *table, UWord key, const Frame *frames, UInt n_frames) {
    CachedFrames *cached = VG_(malloc)("naming.frames", sizeof *cached + n_frames * sizeof(Frame));
    *cached = (CachedFrames){.key = key, .n_frames = n_frames};
    VG_(memcpy)(cached->frames, frames, n_frames * sizeof(Frame));
    VG_(HT_add_node)(table, cached);
    return cached;
}

const HChar *frame_symbol(DiEpoch epoch, Addr ip) {
    const HChar *name;
    return VG_(get_fnname)(epoch, ip, &name) ? naming_intern(name) : NULL;
}

Bool frame_is_replacement(DiEpoch epoch, Addr ip) {
    const HChar *object;
    return VG_(get_objname)(epoch, ip, &object) && object_is_preload(object);
}

Frame frame_from_answer(DiEpoch epoch, Addr ip) {
    Frame frame = {.ip = ip, .line = answer_number()};
    frame.function = answer_string();
    frame.file = answer_string();
    frame.directory = answer_string();
    const HChar *object;
    if (VG_(get_objname)(epoch, ip, &object))
        frame.object = naming_intern(object);
    return frame;
}

static void add_cores_line(Frame *frame, DiEpoch epoch) {
    const HChar *file;
    const HChar *directory;
    if (VG_(get_filename_linenum)(epoch, frame->ip, &file, &directory, &frame->line)) {
        frame->file = naming_intern(file);
        frame->directory = naming_intern(directory);
    }
}

static const CachedFrames *frames_at(DiEpoch epoch, Addr ip) {
    static VgHashTable *addresses;
    if (addresses == NULL)
        addresses = VG_(HT_construct)("naming.addresses");
    UWord key = hash_add(hash_add(0, epoch.n), ip);
    const CachedFrames *cached = VG_(HT_lookup)(addresses, key);
    if (cached != NULL)
        return cached;

    question_begin(ASK_FRAMES);
    CodeAddress address = module_of_code(epoch, ip);
    question_add(&address, sizeof address);
    question_ask();
    Frame frames[DEEPEST_INLINING];
    UInt n_answered = answer_count(DEEPEST_INLINING);
    UInt n = 0;
    do {
        frames[n] = frame_from_answer(epoch, ip);
        frames[n].inlined = n + 1 < n_answered;
    } while (++n < n_answered);

    /* The core's symbols decode the names of replacements, and are what suppressions were written against. */
    const HChar *symbol = frame_symbol(epoch, ip);
    if (symbol != NULL)
        frames[n - 1].function = symbol;
    if (n == 1 && frames[0].file == NULL)
        add_cores_line(&frames[0], epoch);
    return remember(addresses, key, frames, n);
}

static void add_frames(XArray *all, DiEpoch epoch, Addr ip) {
    const CachedFrames *here = frames_at(epoch, ip);
    for (UInt i = 0; i < here->n_frames; i++)
        VG_(addToXA)(all, &here->frames[i]);
}

static Bool is_allocation(const Trace *trace) {
    const HChar *name = frame_symbol(trace->epoch, trace->ips[0]);
    return name != NULL && frame_is_replacement(trace->epoch, trace->ips[0]) &&
           (VG_(strstr)(name, "alloc") || VG_(strstr)(name, "memalign") || VG_(strstr)(name, "operator new"));
}

/* Optimised, `return malloc(size)` is a jump, and leaves no frame. Only allocations get such frames back: suppressions
   are matched against the stacks of uses, which must stay as Memcheck has them. */
static void add_tail_calls(XArray *all, DiEpoch epoch, Addr inner, Addr caller, UInt most) {
    question_begin(ASK_TAIL_CALL);
    CodeAddress addresses[] = {module_of_code(epoch, inner), module_of_code(epoch, caller)};
    question_add(addresses, sizeof addresses);
    question_ask();
    ULong answer = answer_number();
    Bool is_to_filler = answer_number() != 0;
    if (answer == 0)
        return;
    Addr jump = caller - addresses[1].address + answer;
    Word first = VG_(sizeXA)(all);
    if (most > 1)
        add_tail_calls(all, epoch, inner, jump, most - 1);
    add_frames(all, epoch, jump);
    for (Word i = first; i < VG_(sizeXA)(all); i++)
        ((Frame *)VG_(indexXA)(all, i))->is_since_v1 = is_to_filler;
}

Frames naming_frames(const Trace *trace) {
    static VgHashTable *traces;
    if (trace == NULL)
        return (Frames){0, NULL};
    if (traces == NULL)
        traces = VG_(HT_construct)("naming.traces");
    const CachedFrames *cached = VG_(HT_lookup)(traces, (UWord)trace);
    if (cached == NULL) {
        XArray *all = VG_(newXA)(VG_(malloc), "naming.trace", VG_(free), sizeof(Frame));
        Bool allocates = is_allocation(trace);
        for (UInt i = 0; i < trace->depth; i++) {
            if (allocates && i > 0)
                add_tail_calls(all, trace->epoch, trace->ips[i - 1], trace->ips[i], MOST_TAIL_CALLS);
            add_frames(all, trace->epoch, trace->ips[i]);
            if (!VG_(clo_show_below_main) &&
                VG_(get_fnname_kind_from_IP)(trace->epoch, trace->ips[i]) != Vg_FnNameNormal)
                break;
        }
        cached = remember(traces, (UWord)trace, VG_(indexXA)(all, 0), VG_(sizeXA)(all));
        VG_(deleteXA)(all);
    }
    return (Frames){cached->n_frames, cached->frames};
}
