#include "naming/frames.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_xarray.h"

#include "naming/describer.h"
#include "naming/modules.h"
#include "origin/hash.h"

enum { DEEPEST_INLINING = 128 };

/* The frames of one address, or of one trace. */
typedef struct Known {
    struct Known *next;
    UWord key;
    UInt n_frames;
    Frame frames[];
} Known;

static const Known *remember(VgHashTable *table, UWord key, const Frame *frames, UInt n_frames) {
    Known *known = VG_(malloc)("naming.frames", sizeof *known + n_frames * sizeof(Frame));
    *known = (Known){.key = key, .n_frames = n_frames};
    VG_(memcpy)(known->frames, frames, n_frames * sizeof(Frame));
    VG_(HT_add_node)(table, known);
    return known;
}

const HChar *frame_symbol(DiEpoch epoch, Addr ip) {
    const HChar *name;
    return VG_(get_fnname)(epoch, ip, &name) ? naming_intern(name) : NULL;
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

static const Known *frames_at(DiEpoch epoch, Addr ip) {
    static VgHashTable *addresses;
    if (addresses == NULL)
        addresses = VG_(HT_construct)("naming.addresses");
    UWord key = hash_add(hash_add(0, epoch.n), ip);
    const Known *known = VG_(HT_lookup)(addresses, key);
    if (known != NULL)
        return known;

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

Frames naming_frames(const Trace *trace) {
    static VgHashTable *traces;
    if (trace == NULL)
        return (Frames){0, NULL};
    if (traces == NULL)
        traces = VG_(HT_construct)("naming.traces");
    const Known *known = VG_(HT_lookup)(traces, (UWord)trace);
    if (known == NULL) {
        XArray *all = VG_(newXA)(VG_(malloc), "naming.trace", VG_(free), sizeof(Frame));
        for (UInt i = 0; i < trace->depth; i++) {
            const Known *here = frames_at(trace->epoch, trace->ips[i]);
            for (UInt j = 0; j < here->n_frames; j++)
                VG_(addToXA)(all, &here->frames[j]);
            if (!VG_(clo_show_below_main) &&
                VG_(get_fnname_kind_from_IP)(trace->epoch, trace->ips[i]) != Vg_FnNameNormal)
                break;
        }
        known = remember(traces, (UWord)trace, VG_(indexXA)(all, 0), VG_(sizeXA)(all));
        VG_(deleteXA)(all);
    }
    return (Frames){known->n_frames, known->frames};
}
