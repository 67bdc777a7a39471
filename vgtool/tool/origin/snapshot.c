#include "origin/snapshot.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_mallocfree.h"

#include "base/bytes.h"
#include "shadow/shadow.h"

enum { MOST_GROUPS = 64, MOST_RUNS = 1 << 20, NEIGHBOUR_BYTES = 64 };

/* The first bit from `bit` on that is undefined, or defined, or else the first of byte `end`. */
static ULong next_bit(Addr object, ULong bit, SizeT end, Bool undefined) {
    UChar flip = undefined ? 0 : 0xFF;
    SizeT byte = bit / 8;
    if (byte >= end)
        return 8 * end;
    UInt rest = (UChar)(*shadow_bits(object + byte) ^ flip) >> bit % 8;
    if (rest != 0)
        return bit + __builtin_ctz(rest);
    byte++;
    byte += (undefined ? shadow_defined_prefix : shadow_undefined_prefix)(object + byte, end - byte);
    return 8 * byte + (byte < end ? __builtin_ctz(*shadow_bits(object + byte) ^ flip) : 0);
}

static Bool extend(UnwrittenRuns *group, ULong start, ULong length) {
    if (group->length_bits != length)
        return False;
    if (group->count == 1)
        group->stride_bits = start - group->start_bit;
    else if (start != group->start_bit + group->count * group->stride_bits)
        return False;
    group->count++;
    return True;
}

/* Ends the window early, at a whole byte, if the runs are too many. */
static void scan(Addr object, Snapshot *snapshot) {
    ULong bit = next_bit(object, 8 * snapshot->start, snapshot->end, True);
    snapshot->n_runs = 0;
    for (UInt seen = 0; bit < 8 * snapshot->end; seen++) {
        ULong stop = next_bit(object, bit, snapshot->end, False);
        if (snapshot->n_runs == 0 || !extend(&snapshot->runs[snapshot->n_runs - 1], bit, stop - bit))
            snapshot->runs[snapshot->n_runs++] = (UnwrittenRuns){bit, stop - bit, 0, 1};
        if (snapshot->n_runs >= MOST_GROUPS || seen >= MOST_RUNS)
            snapshot->end = (stop + 7) / 8;
        bit = next_bit(object, stop, snapshot->end, True);
    }
}

Snapshot snapshot_take(Addr object, SizeT start, SizeT end, SizeT offset) {
    tl_assert(start <= end);
    UnwrittenRuns groups[MOST_GROUPS + 4 /* those of the last byte */];
    const SizeT starts[] = {start, offset - start > NEIGHBOUR_BYTES ? offset - NEIGHBOUR_BYTES : start, offset};
    Snapshot snapshot = {0};
    for (UInt i = 0; i < sizeof starts / sizeof *starts && snapshot.end <= offset; i++) {
        snapshot = (Snapshot){starts[i], end, 0, groups};
        scan(object, &snapshot);
    }
    snapshot.runs = VG_(malloc)("undefgrind.snapshot", snapshot.n_runs * sizeof *groups);
    bytes_move(snapshot.runs, groups, snapshot.n_runs * sizeof *groups);
    return snapshot;
}
