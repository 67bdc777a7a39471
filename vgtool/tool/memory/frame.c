/* Finds the stack frame, VLA or alloca block that holds an address. */
#include "arch/unwind.h"
#include "base/bytes.h"
#include "memory/blocks.h"
#include "memory/owner.h"
#include "shadow/thread.h"
#include "vgcore/client.h"

enum { N_DYNAMIC = 32, DEEPEST_FRAME = 1 << 14 };

typedef struct {
    Span span;
    FrameMark frame;
    Addr ip;
} Dynamic;

/* The latest blocks of all threads. An older one counts as a part of its frame. */
static Dynamic dynamics[N_DYNAMIC];
static UInt n_dynamics;

static FrameMark mark_at(Addr cfa) {
    return (FrameMark){cfa, probe_word((Addr)arch_return_slot(cfa))};
}

FrameMark frame_mark_of(const Object *frame) {
    return mark_at(frame->start + frame->frame.cfa);
}

void frame_note_dynamic(const CodePoint *point, SizeT size) {
    CodePoint caller = {point->ip, point->sp + size, point->fp};
    if (!unwind_frame(&caller, client_readable_end(caller.sp)))
        return;
    Dynamic *latest = &dynamics[(n_dynamics - 1) % N_DYNAMIC];
    if (latest->ip != point->ip || latest->span.end != point->sp + size)
        latest = &dynamics[n_dynamics++ % N_DYNAMIC];
    *latest = (Dynamic){{point->sp, point->sp + size}, mark_at(caller.sp), point->ip};
}

/* Returns the block that holds `a`, and narrows *visible to what is the same as `a` in this respect. */
static const Dynamic *find_dynamic(const CodePoint *point, Addr cfa, Addr a, Span *visible) {
    for (UInt age = 1; age <= N_DYNAMIC && age <= n_dynamics; age++) {
        const Dynamic *block = &dynamics[(n_dynamics - age) % N_DYNAMIC];
        if (block->frame.cfa != cfa || block->span.start < point->sp || !frame_mark_holds(block->frame))
            continue;
        if (span_holds(block->span, a)) {
            *visible = span_overlap(*visible, block->span);
            return block;
        }
        *visible =
            span_overlap(*visible, a < block->span.start ? (Span){0, block->span.start} : (Span){block->span.end, cfa});
    }
    return NULL;
}

static void describe(const CodePoint *point, Span span, Addr a, Owner *owner) {
    Addr cfa = span.end;
    owner->visible = span;
    const Dynamic *block =
        point->fp - point->sp < cfa - point->sp ? find_dynamic(point, cfa, a, &owner->visible) : NULL;
    if (block != NULL)
        span = block->span;
    owner->frame_ip = block != NULL ? block->ip : point->ip;
    /* For a compound literal, gcc would use a string instruction that takes as long as the rest of the look-up. */
    bytes_fill(&owner->object, 0, sizeof owner->object);
    owner->object.kind = OBJECT_STACK;
    owner->object.start = span.start;
    owner->object.size = span.end - span.start;
    owner->object.frame = (FrameShape){(Long)(cfa - span.start), (Long)(point->sp - span.start),
                                       (Long)(point->fp - span.start), block != NULL};
}

Bool frame_at(ThreadId tid, Addr a, Owner *owner) {
    CodePoint point = thread_point(tid);
    if (a < point.sp - ARCH_RED_ZONE_BYTES)
        return False;
    Addr stack_end = client_readable_end(point.sp);
    if (a >= stack_end)
        return False;
    /* A fiber's stack may be a heap block, and its neighbours are then none of its frames. */
    if (blocks_object_at(point.sp, &owner->object) && a - owner->object.start >= owner->object.size)
        return False;
    Bool uses_zone = a < point.sp || (thread_get(tid)->words->activation & ACTIVATION_ZONE_LIVE);
    Addr start = point.sp - (uses_zone ? ARCH_RED_ZONE_BYTES : 0);
    for (UInt depth = 0; depth < DEEPEST_FRAME; depth++) {
        CodePoint caller = point;
        if (!unwind_frame(&caller, stack_end))
            return False;
        if (a < caller.sp) {
            describe(&point, (Span){start, caller.sp}, a, owner);
            return True;
        }
        point = caller;
        start = caller.sp;
    }
    return False;
}
