#include "memory/addressable.h"

#include "pub_tool_aspacehl.h"
#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_rangemap.h"

#include "memory/blocks.h"
#include "shadow/shadow.h"

enum { CLIENT_MAPPINGS = SkAnonC | SkFileC | SkShmC };

Bool access_has_ignored_ranges;
static RangeMap *ignored;

static SizeT distance_to_next_mapping(Addr a) {
    Int n_starts;
    Addr *starts = VG_(get_segment_starts)(CLIENT_MAPPINGS, &n_starts);
    SizeT distance = ~0UL;
    for (Int i = 0; i < n_starts; i++)
        if (starts[i] > a)
            distance = VG_MIN(distance, starts[i] - a);
    VG_(free)(starts);
    return distance;
}

/* Lowers *end to where the answer may change. */
static Access access_in_heap(Addr a, Addr *end) {
    Object block;
    if (!blocks_object_at(a, &block) || block.size == 0) {
        *end = VG_MIN(*end, VG_ROUNDUP(a + 1, BLOCK_ALIGNMENT));
        return ACCESS_BETWEEN_BLOCKS;
    }
    *end = VG_MIN(*end, block.start + block.size);
    return block.kind == OBJECT_FREED ? ACCESS_FREED : ACCESS_ALLOWED;
}

Access access_at(Addr a, SizeT *size) {
    const NSegment *segment = shadow_covers(a, 1) ? VG_(am_find_nsegment)(a) : NULL;
    if (segment == NULL || !(segment->kind & CLIENT_MAPPINGS)) {
        *size = distance_to_next_mapping(a);
        return ACCESS_UNMAPPED;
    }
    Span span;
    const Object *region = region_around(a, &span);
    Addr end = VG_MIN(span.end, segment->end + 1);
    Access access = segment->isCH ? access_in_heap(a, &end) : ACCESS_ALLOWED;
    tl_assert(end > a);
    *size = end - a;
    if (!segment->hasR && !segment->hasW && !segment->hasX)
        return ACCESS_UNMAPPED;
    if (region == NULL)
        return access;
    return region->kind == OBJECT_FREED     ? ACCESS_FREED
           : region->mark == MARK_NO_ACCESS ? ACCESS_FORBIDDEN
                                            : ACCESS_ALLOWED;
}

SizeT addressable_prefix(Addr a, SizeT size) {
    for (SizeT done = 0, run; done < size; done += run)
        if (access_at(a + done, &run) != ACCESS_ALLOWED)
            return done;
    return size;
}

void access_set_ignored(Span span, Bool is_ignored) {
    tl_assert(span.start < span.end);
    if (ignored == NULL)
        ignored = VG_(newRangeMap)(VG_(malloc), "undefgrind.ignored", VG_(free), False);
    VG_(bindRangeMap)(ignored, span.start, span.end - 1, is_ignored);
    access_has_ignored_ranges = is_ignored || VG_(sizeRangeMap)(ignored) > 1;
}

Bool access_ignores_part_of(Span span) {
    if (!access_has_ignored_ranges || span.start >= span.end)
        return False;
    /* Neighbours in the map always differ. */
    UWord first, last, is_ignored;
    VG_(lookupRangeMap)(&first, &last, &is_ignored, ignored, span.start);
    return is_ignored || last < span.end - 1;
}
