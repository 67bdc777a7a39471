#include "memory/life_event.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_xarray.h"

#include "base/hash.h"
#include "shadow/stamp.h"

/* A stamp is an event's number above the object's start. */
enum { NUMBER_SHIFT = 43, MOST_EVENTS = 1 << (64 - NUMBER_SHIFT) };
_Static_assert(SHADOW_CLIENT_LIMIT <= 1ULL << NUMBER_SHIFT, "a stamp has room for any address");

/* A large object's unwritten stretches get no stamps, since those would take twice their size in memory. */
enum { LARGE_PART_BYTES = 2048, STRETCH_BYTES = 256 };

static VgHashTable *by_hash;
static XArray *by_number;

const LifeEvent *life_event(LifeEventKind kind, const Trace *trace, SizeT size, Long frame_end, const HChar *type) {
    if (by_hash == NULL) {
        by_hash = VG_(HT_construct)("undefgrind.life_events");
        by_number = VG_(newXA)(VG_(malloc), "undefgrind.life_events", VG_(free), sizeof(LifeEvent *));
    }
    UWord hash = hash_add(hash_add(trace->hash + kind, size), frame_end);
    LifeEvent *event = VG_(HT_lookup)(by_hash, hash);
    if (event == NULL) {
        event = VG_(perm_malloc)(sizeof *event, sizeof(Addr));
        *event = (LifeEvent){NULL, hash, kind, trace, size, frame_end, type, VG_(addToXA)(by_number, &event)};
        VG_(HT_add_node)(by_hash, event);
    }
    return event;
}

const HChar *life_event_name(const LifeEvent *event) {
    static const HChar *const names[] = {[LIFE_DESTRUCTOR] = "destructor",
                                         [LIFE_PLACEMENT] = "placement_new",
                                         [LIFE_SCOPE] = "scope",
                                         [LIFE_RETURN] = "return"};
    return names[event->kind];
}

void life_event_mark(const LifeEvent *event, Addr start, Span part) {
    ULong stamp = (ULong)event->number << NUMBER_SHIFT | start;
    if (event->number >= MOST_EVENTS) {
        shadow_mark_fresh(part.start, part.end - part.start);
    } else if (event->size < LARGE_PART_BYTES) {
        shadow_stamp(part.start, part.end - part.start, stamp);
    } else {
        for (Addr a = part.start, next; a < part.end; a = next) {
            next = VG_MIN(VG_ROUNDDN(a, STRETCH_BYTES) + STRETCH_BYTES, part.end);
            if (!shadow_is_untouched(a, next - a))
                shadow_stamp(a, next - a, stamp);
        }
    }
}

static Bool owner_by_stamp(ULong stamp, Addr a, Owner *owner) {
    if (stamp == 0)
        return False;
    const LifeEvent *event = *(const LifeEvent **)VG_(indexXA)(by_number, (Word)(stamp >> NUMBER_SHIFT));
    Addr start = stamp % (1ULL << NUMBER_SHIFT);
    if (a - start >= event->size)
        return False;
    *owner = (Owner){{OBJECT_LIFETIME, start, event->size, .born = event->trace, .type = event->type, .event = event},
                     .visible = {start, start + event->size}};
    if (event->kind == LIFE_SCOPE || event->kind == LIFE_RETURN) {
        owner->object.kind = OBJECT_STACK;
        owner->object.frame = (FrameShape){.cfa = event->frame_end};
        owner->frame_ip = event->trace->ips[0];
    }
    return True;
}

/* Two objects may share a slot, and it then has the stamp of the later. */
Bool life_event_owner(Addr a, Owner *owner) {
    return shadow_stamp_at(a) != 0 && (owner_by_stamp(shadow_stamp_at(a), a, owner) ||
                                       owner_by_stamp(shadow_stamp_at(a - SHADOW_SLOT_BYTES), a, owner) ||
                                       owner_by_stamp(shadow_stamp_at(a + SHADOW_SLOT_BYTES), a, owner));
}
