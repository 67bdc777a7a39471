#include "vgcore/high_heap.h"

#include "pub_tool_aspacehl.h"
#include "pub_tool_aspacemgr.h"
#include "pub_tool_mallocfree.h"

#include "vgcore/private.h"

/* Its upper half is 13, since two 32-bit numbers in a row often end in 1 or 2. */
#define HEAP_START (13ULL << 32)

static Bool is_enabled;

void high_heap_enable(void) {
    is_enabled = True;
}

/* The core takes the lowest room that fits, so all room below HEAP_START is reserved while it chooses. A reservation is
   only an entry in the core's own table. */
static SysRes map_above_gaps(SizeT size, Int protection) {
    Int n_segments;
    Addr *starts = VG_(get_segment_starts)(~(UInt)SkFree, &n_segments);
    struct {
        Addr start;
        SizeT size;
    } *gaps = VG_(malloc)("undefgrind.gaps", n_segments * sizeof *gaps);
    Int n_gaps = 0;
    for (Int i = 0; i + 1 < n_segments && starts[i] < HEAP_START; i++) {
        Addr start = VG_(am_find_nsegment)(starts[i])->end + 1;
        Addr end = VG_MIN(starts[i + 1], HEAP_START);
        if (start < end && end - start >= size && VG_(am_create_reservation)(start, end - start, SmFixed, 0)) {
            gaps[n_gaps].start = start;
            gaps[n_gaps++].size = end - start;
        }
    }
    SysRes result = __real_vgPlain_am_mmap_client_heap(size, protection);
    for (Int i = 0; i < n_gaps; i++)
        VG_(am_notify_munmap)(gaps[i].start, gaps[i].size);
    VG_(free)(gaps);
    VG_(free)(starts);
    return result;
}

SysRes high_heap_map(SizeT size, Int protection) {
    if (is_enabled) {
        SysRes result = map_above_gaps(size, protection);
        if (!sr_isError(result))
            return result;
    }
    return __real_vgPlain_am_mmap_client_heap(size, protection);
}
