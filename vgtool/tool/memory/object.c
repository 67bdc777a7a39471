#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_machine.h"

#include "arch/arch.h"
#include "memory/blocks.h"
#include "memory/owner.h"

enum { UNKNOWN_OBJECT_BYTES = 64 };

ULong owner_last_instance;

static Bool frame_of_other_thread(ThreadId tid, Addr a, Owner *owner) {
    ThreadId other;
    Addr sp;
    Addr top;
    VG_(thread_stack_reset_iter)(&other);
    while (VG_(thread_stack_next)(&other, &sp, &top))
        if (other != tid && a >= sp - ARCH_RED_ZONE_BYTES && a <= top && frame_at(other, a, owner))
            return True;
    return False;
}

void owner_at(ThreadId tid, Addr a, Owner *owner) {
    Span span;
    const Object *region = region_around(a, &span);
    if (region != NULL) {
        *owner = (Owner){.object = *region, .visible = span};
        return;
    }
    owner->frame_ip = 0;
    if (!frame_at(tid, a, owner)) {
        if (!blocks_object_at(a, &owner->object) && frame_of_other_thread(tid, a, owner)) {
            owner->visible = span_overlap(owner->visible, span);
            return;
        }
        if (owner->object.kind == OBJECT_UNKNOWN)
            owner->object = (Object){.start = VG_ROUNDDN(a, UNKNOWN_OBJECT_BYTES), .size = UNKNOWN_OBJECT_BYTES};
        owner->visible = (Span){owner->object.start, owner->object.start + owner->object.size};
    }
    owner->visible = span_overlap(owner->visible, span);
}

void object_at(ThreadId tid, Addr a, Object *object) {
    Owner owner;
    owner_at(tid, a, &owner);
    *object = owner.object;
    if (owner.frame_ip != 0)
        object->born = trace_of_ip(owner.frame_ip);
}
