/* Keeps the regions of memory/object.h. A later region hides an earlier one, so what is stored is the pieces that
   are still visible. They never overlap, and none is empty. */
#include "pub_tool_basics.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"
#include "pub_tool_wordfm.h"

#include "memory/blocks.h"
#include "memory/bounds.h"
#include "memory/ended_tensors.h"
#include "memory/owner.h"
#include "vgcore/client.h"
#include "vgcore/core.h"

typedef struct {
    Span span;
    Object object;
    FrameMark frame; /* a region on a stack ends with its frame */
} RegionPiece;

/* Keys are twice the starts, so that an odd key falls between two pieces. */
static WordFM *pieces;

/* The return addresses of the frames that have held regions. */
static OSet *awaited_returns;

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

/* The highest piece that overlaps the span, or NULL. */
static RegionPiece *last_in(Span span) {
    if (span.start >= span.end)
        return NULL;
    RegionPiece *below;
    RegionPiece *above;
    neighbours(span.end - 1, &below, &above);
    return below != NULL && below->span.end > span.start ? below : NULL;
}

void region_remove(Addr start, SizeT size) {
    Span span = {start, start + size};
    for (RegionPiece *piece; (piece = last_in(span)) != NULL;) {
        if (piece->object.kind == OBJECT_TENSOR && check_is_on(CHECK_BOUNDS))
            ended_tensors_add(&piece->object);
        cut(piece, span);
    }
}

/* Bits that are left set do no harm, so a large region does not spend time on clearing them. */
static void update_forbidden_map(Span span, const Object *region) {
    enum { MOST_CLEARED_BYTES = 64 << 10 };
    if (!check_is_on(CHECK_BOUNDS))
        return;
    SizeT size = span.end - span.start;
    if (region->kind == OBJECT_FREED || region->mark == MARK_NO_ACCESS)
        forbidden_set(span.start, size, True);
    else if (size != 0 && size <= MOST_CLEARED_BYTES && forbidden_clear_prefix(span.start, size) < size)
        forbidden_set(span.start, size, False);
}

static void mark_part(RegionPiece *piece, Span part, ClientMark mark) {
    RegionPiece marked = *piece;
    marked.object.mark = mark;
    tag_retain(marked.object.tag);
    cut(piece, part);
    insert(part, &marked.object, marked.frame);
    update_forbidden_map(part, &marked.object);
    tag_release(marked.object.tag);
}

void region_set_mark(Addr start, SizeT size, ClientMark mark) {
    Span rest = {start, start + size};
    for (RegionPiece *piece; (piece = last_in(rest)) != NULL;) {
        Span part = span_overlap(piece->span, rest);
        rest.end = part.start;
        if (piece->object.mark != mark)
            mark_part(piece, part, mark);
    }
}

void region_allow(Addr start, SizeT size, void (*visit)(Addr start, SizeT size)) {
    Span rest = {start, start + size};
    for (RegionPiece *piece; (piece = last_in(rest)) != NULL;) {
        Span part = span_overlap(piece->span, rest);
        rest.end = part.start;
        ObjectKind kind = piece->object.kind;
        if (kind != OBJECT_FREED && piece->object.mark != MARK_NO_ACCESS)
            continue;
        if (visit != NULL && region_at(part.start) != NULL)
            visit(part.start, part.end - part.start);
        if (kind == OBJECT_FREED || kind == OBJECT_CLIENT)
            cut(piece, part);
        else
            mark_part(piece, part, MARK_NONE);
    }
}

Bool region_awaits_return_to(Addr ip) {
    return awaited_returns != NULL && VG_(OSetWord_Contains)(awaited_returns, ip);
}

static void await_return(Addr ip) {
    if (region_awaits_return_to(ip))
        return;
    if (awaited_returns == NULL)
        awaited_returns = VG_(OSetWord_Create)(VG_(malloc), "undefgrind.returns", VG_(free));
    VG_(OSetWord_Insert)(awaited_returns, ip);
    core_discard_translations(ip, 1);
}

void region_end_frame(Addr cfa) {
    for (RegionPiece *piece; (piece = last_in((Span){0, cfa})) != NULL && piece->frame.cfa == cfa;)
        cut(piece, piece->span);
}

void region_add(ThreadId tid, const Object *object) {
    Object region = *object;
    region.instance = owner_new_instance();
    Owner frame;
    FrameMark mark = {0};
    if (frame_at(tid, region.start, &frame))
        mark = frame_mark_of(&frame.object);
    if (mark.cfa != 0)
        await_return(mark.return_address);
    blocks_note_region(region.start);
    tag_retain(region.tag);
    region_remove(region.start, region.size);
    insert((Span){region.start, region.start + region.size}, &region, mark);
    update_forbidden_map((Span){region.start, region.start + region.size}, &region);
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
    /* Freeing a block removes its regions. One that was laid there afterwards ends when the memory is given out. */
    Object block;
    if (blocks_object_at(a, &block) && block.instance > below->object.instance && block.size != 0) {
        *span = span_overlap(*span, (Span){block.start, block.start + block.size});
        return NULL;
    }
    return has_ended(below) ? NULL : &below->object;
}

const Object *region_at(Addr a) {
    Span span;
    return region_around(a, &span);
}
