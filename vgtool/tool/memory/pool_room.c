#include "memory/pool_room.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "memory/blocks.h"
#include "shadow/shadow.h"
#include "vgcore/debuginfo.h"

enum { MOST_ROOM_BYTES = 64 };

/* For each thread, the stack pointer at its outermost call of a pool's function, or 0. */
static Addr *calls;

void pool_room_enter(ThreadId tid, Addr sp) {
    if (calls == NULL)
        calls = VG_(calloc)("undefgrind.pool_calls", VG_N_THREADS, sizeof *calls);
    calls[tid] = VG_MAX(calls[tid], sp);
}

void pool_room_leave(ThreadId tid, Addr sp) {
    if (calls[tid] <= sp)
        calls[tid] = 0;
}

/* How many of the `most` bytes from `end` lie in the same heap block or global as the byte before. The kernel joins
   mappings, so in a mapping only the same page is sure. */
static SizeT rest_of_arena(Addr end, SizeT most) {
    Object block;
    if (blocks_object_at(end - 1, &block))
        return VG_MIN(most, block.start + block.size - end);
    Symbol global;
    if (core_global_at(end - 1, &global))
        return VG_MIN(most, global.start + global.size - end);
    const NSegment *segment = VG_(am_find_nsegment)(end - 1);
    Bool is_mapping = segment != NULL && segment->kind == SkAnonC && !segment->isCH &&
                      VG_(DebugInfo_sect_kind)(NULL, end - 1) == Vg_SectUnknown;
    return is_mapping ? VG_MIN(most, VG_PGROUNDUP(end) - end) : 0;
}

/* Stops before the first word that is not all zeros. */
static SizeT zeros_prefix(Addr a, SizeT size) {
    Addr word = VG_ROUNDDN(a, sizeof(UWord));
    if (word < a)
        word += probe_word(word) >> 8 * (a - word) == 0 ? sizeof(UWord) : 0;
    while (word >= a && word < a + size && probe_word(word) == 0)
        word += sizeof(UWord);
    return word > a ? VG_MIN(word - a, size) : 0;
}

static Bool is_room(const Object *region) {
    return region != NULL && region->room != ROOM_NONE;
}

void pool_room_forbid(ThreadId tid, Addr chunk_end) {
    Owner frame;
    Span span;
    Addr start = chunk_end;
    const Object *region;
    while (is_room(region = region_around(start, &span)))
        start = span.end;
    if (region != NULL || frame_at(tid, chunk_end, &frame))
        return;
    Addr end = VG_MIN(span.end, chunk_end + rest_of_arena(chunk_end, MOST_ROOM_BYTES));
    if (start >= end)
        return;
    Object room = {OBJECT_CLIENT, start, shadow_undefined_prefix(start, end - start), .mark = MARK_NO_ACCESS,
                   .room = ROOM_UNDEFINED};
    if (room.size == 0) {
        room.size = zeros_prefix(start, shadow_defined_prefix(start, end - start));
        room.room = ROOM_ZEROS;
    }
    if (room.size == 0)
        return;
    region_add(tid, &room);
    shadow_mark_fresh(room.start, room.size);
}

/* The room around `at`, which may be in several pieces. */
static Span room_around(Addr at) {
    Span room = {at, at}, piece;
    while (is_room(region_around(room.start - 1, &piece)))
        room.start = piece.start;
    while (is_room(region_around(room.end, &piece)))
        room.end = piece.end;
    return room;
}

static Bool is_pools_own(Span access, Span room) {
    const Object *next = region_at(room.end);
    Bool covers_next = next != NULL && next->kind == OBJECT_POOL && next->start + next->size <= access.end;
    const Object *chunk = region_at(room.start - 1);
    Addr start = chunk != NULL ? chunk->start : room.start;
    /* A chunk that is smaller than a pointer gets one all the same when it joins a free list. */
    Bool is_link = access.start == start && access.end - start == sizeof(Addr);
    /* The pool clears or copies many chunks at once, or all of its memory. */
    Bool is_of_many = access.start < start || covers_next;
    return is_link || is_of_many ||
           (access.start == start && access.end > room.end && rest_of_arena(access.end, 1) == 0);
}

static void give_back(Addr start, SizeT size) {
    if (region_at(start)->room == ROOM_ZEROS)
        shadow_mark_defined(start, size);
}

Bool pool_room_give_back(ThreadId tid, Span access, Addr at) {
    if (!is_room(region_at(at)))
        return False;
    Span room = room_around(at);
    if (calls[tid] == 0 && !is_pools_own(access, room))
        return False;
    /* The pool may have reached the next chunk's header, whose other members it will use later. */
    Addr start = VG_MIN(at, VG_ROUNDUP(room.start, sizeof(UWord)));
    region_allow(start, room.end - start, give_back);
    return True;
}
