#include "naming/fortran.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_machine.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "base/bytes.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

/* As gfortran has laid it out since version 8. */
typedef struct {
    Addr elements;
    Long offset;
    ULong element_size;
    Int version;
    UChar rank, type;
    UShort attribute;
    Long span;
} DescriptorHead;

typedef struct {
    Long stride, lower, upper;
} DescriptorAxis;

enum { MOST_SEGMENTS = 4096, MOST_SEARCHED_BYTES = 256 << 20 };

static Bool read_descriptor(Addr a, const Object *block, ArrayBounds *bounds) {
    DescriptorHead head;
    if (!client_read(&head, a, sizeof head) || head.rank == 0 || head.rank > PROTOCOL_MAX_RANK)
        return False;
    *bounds = (ArrayBounds){.element_size = head.element_size, .type_code = head.type, .rank = head.rank};
    ULong count = 1;
    for (UInt i = 0; i < head.rank; i++) {
        DescriptorAxis axis;
        Addr at = a + sizeof head + i * sizeof axis;
        if (!client_read(&axis, at, sizeof axis) || (ULong)axis.stride != count || axis.upper < axis.lower)
            return False;
        bounds->axes[i] = (AxisBounds){axis.lower, (ULong)axis.upper - axis.lower + 1};
        if (__builtin_mul_overflow(count, bounds->axes[i].count, &count))
            return False;
    }
    return !__builtin_mul_overflow(count, head.element_size, &count) && count == block->size;
}

typedef struct {
    const Object *block;
    ArrayBounds *bounds;
    SizeT budget;
    Bool found;
} DescriptorSearch;

static Bool counts_from_one(const ArrayBounds *bounds) {
    for (UInt i = 0; i < bounds->rank; i++) {
        if (bounds->axes[i].lower != 1)
            return False;
    }
    return True;
}

/* An argument of assumed shape gets a descriptor of its own, which counts from 1. So any other is the array's. */
static void search_range(DescriptorSearch *search, Addr start, Addr end) {
    if (!client_is_readable(start, end - start))
        return;
    for (Addr a = VG_ROUNDDN(end, sizeof a); a >= start + sizeof a && search->budget > 0; search->budget -= sizeof a) {
        a -= sizeof a;
        ArrayBounds bounds;
        if (*(const Addr *)a != search->block->start || *(const Bytes8 *)shadow_bits(a) != 0 ||
            !read_descriptor(a, search->block, &bounds))
            continue;
        if (!search->found || (counts_from_one(search->bounds) && !counts_from_one(&bounds)))
            *search->bounds = bounds;
        search->found = True;
    }
}

/* The variables of modules follow a file's data. The descriptors of components may be on the heap. */
static void search_segments(DescriptorSearch *search, Bool heap) {
    Addr *starts = VG_(malloc)("naming.segments", MOST_SEGMENTS * sizeof *starts);
    Int count = VG_(am_get_segment_starts)(SkAnonC | SkFileC, starts, MOST_SEGMENTS);
    for (Int i = 0; i < count; i++) {
        const NSegment *segment = VG_(am_find_nsegment)(starts[i]);
        const NSegment *before = VG_(am_find_nsegment)(starts[i] - 1);
        Bool is_data = segment->kind == SkFileC || (before != NULL && before->kind == SkFileC && before->hasW);
        /* A mapped file may be shorter than its mapping. A library's data lies right after its constants. */
        Bool is_safe = segment->kind == SkAnonC ||
                       (before != NULL && before->kind == SkFileC && before->ino == segment->ino && !before->hasW);
        if (segment->hasW && is_safe && is_data != heap)
            search_range(search, segment->start, segment->end + 1);
    }
    VG_(free)(starts);
}

Bool fortran_find_bounds(const Object *block, ArrayBounds *bounds) {
    DescriptorSearch search = {block, bounds, MOST_SEARCHED_BYTES, False};
    search_segments(&search, False);
    ThreadId tid;
    Addr lowest, highest;
    VG_(thread_stack_reset_iter)(&tid);
    while (VG_(thread_stack_next)(&tid, &lowest, &highest)) {
        if (lowest < highest)
            search_range(&search, lowest, highest);
    }
    if (!search.found || counts_from_one(bounds))
        search_segments(&search, True);
    return search.found;
}
