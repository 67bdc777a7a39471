/* Regions, as a map of the disjoint pieces of them that no later region hides. */
#include "pub_tool_basics.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_wordfm.h"

#include "memory/blocks.h"
#include "memory/owner.h"
#include "vgcore/client.h"

typedef struct {
    Span span;
    Object object;
    FrameMark frame; /* a region on a stack ends with its frame */
} RegionPiece;

/* Keys are twice the starts, so that an odd key falls between two pieces. */
static WordFM *pieces;

static void neighbours(Addr a, RegionPiece **below, RegionPiece **above) {
    UWord keys[2];
    *below = *above = NULL;
    if (pieces != NULL)
        VG_(findBoundsFM)(pieces, &keys[0], (UWord *)below, &keys[1], (UWord *)above, 0, 0, ~0UL, 0, 2 * a + 1);
}

static void insert(Span span, const Object *object, FrameMark frame) {
    if (span.start >= span.end)
        return;
    RegionPiece *piece = VG_(malloc)("undefgrind.region", sizeof *piece);
    *piece = (RegionPiece){span, *object, frame};
    tag_retain(object->tag);
    if (pieces == NULL)
        pieces = VG_(newFM)(VG_(malloc), "undefgrind.regions", VG_(free), NULL);
    VG_(addToFM)(pieces, 2 * span.start, (UWord)piece);
}

static void cut(RegionPiece *piece, Span out) {
    VG_(delFromFM)(pieces, NULL, NULL, 2 * piece->span.start);
    insert((Span){piece->span.start, out.start}, &piece->object, piece->frame);
    insert((Span){out.end, piece->span.end}, &piece->object, piece->frame);
    tag_release(piece->object.tag);
    VG_(free)(piece);
}

void region_remove(Addr start, SizeT size) {
    while (size != 0) {
        RegionPiece *below;
        RegionPiece *above;
        neighbours(start + size - 1, &below, &above);
        if (below == NULL || below->span.end <= start)
            return;
        cut(below, (Span){start, start + size});
    }
}

void region_add(ThreadId tid, const Object *object) {
    Object region = *object;
    region.instance = owner_new_instance();
    Owner frame;
    FrameMark mark = {0};
    if (frame_at(tid, region.start, &frame))
        mark = frame_mark_of(&frame.object);
    blocks_note_region(region.start);
    tag_retain(region.tag);
    region_remove(region.start, region.size);
    insert((Span){region.start, region.start + region.size}, &region, mark);
    tag_release(region.tag);
}

static Bool has_ended(const RegionPiece *piece) {
    FrameMark frame = piece->frame;
    return frame.cfa != 0 && (client_readable_end(frame.cfa - 1) == 0 || !frame_mark_holds(frame));
}

const Object *region_around(Addr a, Span *span) {
    RegionPiece *below;
    RegionPiece *above;
    neighbours(a, &below, &above);
    if (below == NULL || a >= below->span.end) {
        *span = (Span){below != NULL ? below->span.end : 0, above != NULL ? above->span.start : ~0UL};
        return NULL;
    }
    *span = below->span;
    return has_ended(below) ? NULL : &below->object;
}

const Object *region_at(Addr a) {
    Span span;
    return region_around(a, &span);
}
