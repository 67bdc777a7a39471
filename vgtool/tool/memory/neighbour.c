#include "memory/neighbour.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcbase.h"

#include "memory/blocks.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

/* How far from an object an access may be, beyond its slack, and still be put down to it. */
enum { REACH_BYTES = 1024 };

/* Up to here, the only object that is near is surely the one that was meant, even if it is smaller than this. */
enum { CLOSE_BYTES = 64 };

static Addr end_of(const Object *object) {
    return object->start + object->size;
}

static Bool is_live(const Object *object) {
    return object->kind != OBJECT_UNKNOWN && object->kind != OBJECT_FREED;
}

/* C allows a pointer to just after an array. */
static Bool points_to(Addr base, const Object *object) {
    return is_live(object) && base - object->start <= object->size;
}

/* Either object may be OBJECT_UNKNOWN. The one that `base` points to wins. Otherwise the nearer does, but a live one
   beats a freed one that is not much nearer. */
static Bool choose(Addr a, Addr base, const Object *below, const Object *above, Neighbour *neighbour) {
    Bool has_below = below->kind != OBJECT_UNKNOWN, has_above = above->kind != OBJECT_UNKNOWN;
    if (!has_below && !has_above)
        return False;
    Span gap = {has_below ? end_of(below) : a, has_above ? above->start : a + 1};
    if (points_to(base, below) || points_to(base, above)) {
        Bool is_below = points_to(base, below);
        *neighbour = (Neighbour){is_below ? *below : *above, {is_below ? SIDE_AFTER : SIDE_BEFORE, True}, gap};
        return True;
    }
    SizeT width = gap.end - gap.start;
    Addr split = !has_below                         ? gap.start
                 : !has_above                       ? gap.end
                 : is_live(below) == is_live(above) ? gap.start + (width + 1) / 2
                 : is_live(below)                   ? gap.end - width / 8
                                                    : gap.start + width / 4;
    Bool is_after = a < split;
    SizeT near = is_after ? a - gap.start : gap.end - a, far = width - near;
    neighbour->object = is_after ? *below : *above;
    neighbour->placement.side = is_after ? SIDE_AFTER : SIDE_BEFORE;
    neighbour->placement.is_certain = (!is_live(is_after ? above : below) || far > 2 * near + sizeof(UWord)) &&
                                      near <= VG_MAX(neighbour->object.size, CLOSE_BYTES);
    neighbour->gap = is_after ? (Span){gap.start, has_above ? split : a + CLOSE_BYTES} : (Span){split, gap.end};
    return True;
}

/* A tensor or a labelled region that reaches the block's edge names the place better than the block does. */
static void prefer_region(Neighbour *neighbour) {
    Object *block = &neighbour->object;
    Bool is_after = neighbour->placement.side == SIDE_AFTER;
    const Object *region = block->size != 0 ? region_at(is_after ? end_of(block) - 1 : block->start) : NULL;
    if (region == NULL || (region->kind == OBJECT_CLIENT && region->label == NULL) ||
        (is_after ? end_of(region) != end_of(block) : region->start != block->start))
        return;
    *block = *region;
    block->mark = MARK_NONE;
}

static Bool find_in_heap(Addr a, Addr base, Neighbour *neighbour) {
    const NSegment *segment = VG_(am_find_nsegment)(a);
    if (segment == NULL || !segment->isCH)
        return False;
    Object below, above;
    for (SizeT back = 0; !blocks_object_or_slack_at(a - back, &below) && back < REACH_BYTES;)
        back += BLOCK_ALIGNMENT;
    if (below.kind != OBJECT_UNKNOWN && a < end_of(&below))
        return False;
    /* A block that is further up than this could not compete. */
    SizeT reach = is_live(&below) ? 2 * (a - end_of(&below)) + CLOSE_BYTES : REACH_BYTES;
    for (Addr next = VG_ROUNDUP(a + 1, BLOCK_ALIGNMENT); !blocks_object_at(next, &above) && next - a < reach;)
        next += BLOCK_ALIGNMENT;
    if (!choose(a, base, &below, &above, neighbour))
        return False;
    prefer_region(neighbour);
    return True;
}

Bool neighbour_in_heap(Addr a, Neighbour *neighbour) {
    return find_in_heap(a, 0, neighbour);
}

static Bool is_red_zone(const Object *region) {
    return region != NULL && region->kind == OBJECT_CLIENT && region->mark == MARK_NO_ACCESS && region->label == NULL;
}

/* The chunk at which the red zones around `a` end, going down or up; else an OBJECT_UNKNOWN. */
static Object chunk_beside(Addr a, Bool upward) {
    Span span;
    Addr at = a;
    const Object *region;
    while (is_red_zone(region = region_around(at, &span)))
        at = upward ? span.end : span.start - 1;
    Bool is_chunk =
        region != NULL && (region->kind != OBJECT_CLIENT || region->label != NULL) &&
        (upward ? region->start == at && at - a <= REACH_BYTES : end_of(region) == at + 1 && a - at <= REACH_BYTES);
    return is_chunk ? *region : (Object){OBJECT_UNKNOWN};
}

void neighbour_or_owner(ThreadId tid, Addr a, Addr base, Neighbour *neighbour) {
    Object owner;
    object_at(tid, a, &owner);
    if (is_red_zone(&owner)) {
        Object below = chunk_beside(a, False), above = chunk_beside(a, True);
        if (choose(a, base, &below, &above, neighbour))
            return;
    }
    if ((owner.kind == OBJECT_UNKNOWN || owner.size == 0) && find_in_heap(a, base, neighbour))
        return;
    *neighbour = (Neighbour){owner, {SIDE_INSIDE, True}, {a, a}};
    /* An index that is far out of range leaves the heap. */
    Object block;
    if (owner.kind == OBJECT_UNKNOWN && a < SHADOW_CLIENT_LIMIT && !client_is_mapped(a, 1) &&
        blocks_object_at(base, &block)) {
        *neighbour = (Neighbour){block, {a < block.start ? SIDE_BEFORE : SIDE_AFTER, True}, {a, a + 1}};
        prefer_region(neighbour);
    }
}
