#include "instrument/stack_switch.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_machine.h"

#include "memory/blocks.h"
#include "memory/owner.h"
#include "vgcore/core.h"

enum {
    /* No two stacks with data between them are this close, so most VLAs need no look-up. */
    ALWAYS_AN_ARRAY_BYTES = 4 << 10,
    SMALLEST_COROUTINE_STACK_BYTES = 16 << 10,
};

/* Set once a computed move has left its stack for certain. */
static Bool client_switches_by_vla;

/* The thread's own stack, or one that the client has registered. Returns False if `sp` is on neither. */
static Bool find_stack_bounds(ThreadId tid, Addr sp, Span *stack) {
    Addr own_end = VG_(thread_get_stack_max)(tid) + 1;
    Span own = {own_end - VG_(thread_get_stack_size)(tid), own_end};
    Bool is_registered = core_registered_stack(sp, &stack->start, &stack->end);
    /* The core registers each thread's stack too, but of the main one only the part that has been used. */
    if (span_holds(own, sp) && (!is_registered || stack->end == own.end)) {
        *stack = own;
        return True;
    }
    return is_registered;
}

static Span mapping_around(Addr a) {
    const NSegment *segment = VG_(am_find_nsegment)(a);
    return segment != NULL ? (Span){segment->start, segment->end + 1} : (Span){a, a};
}

Bool stack_move_is_switch(ThreadId tid, Addr old_sp, Addr new_sp) {
    if (old_sp - new_sp <= ALWAYS_AN_ARRAY_BYTES)
        return False;
    Span room;
    Bool has_bounds = find_stack_bounds(tid, old_sp, &room);
    if (!has_bounds)
        room = mapping_around(old_sp);
    Object block;
    if (blocks_object_at(old_sp, &block))
        room = span_overlap(room, (Span){block.start, block.start + block.size});
    if (new_sp < room.start || new_sp > room.end) {
        client_switches_by_vla = True;
        return True;
    }
    /* One mapping or heap block may hold several stacks, and nothing says where this one ends. */
    return !has_bounds && client_switches_by_vla && old_sp - new_sp >= SMALLEST_COROUTINE_STACK_BYTES;
}
