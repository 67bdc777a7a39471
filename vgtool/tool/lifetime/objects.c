/* The events of a class's objects: placement new and the destructor. */
#include "lifetime/lifetime.h"

#include "origin/site.h"
#include "shadow/stamp.h"
#include "shadow/thread.h"
#include "vgcore/client.h"

/* An object of unknown type is one part. */
static UInt n_parts(const Watch *watch) {
    return watch->facts.n_members != 0 ? watch->facts.n_members : 1;
}

static Span part_of(const Watch *watch, Addr object, UInt index) {
    if (watch->facts.n_members == 0)
        return (Span){object, object + watch->facts.size};
    const MemberBytes *member = &watch->members[index];
    return (Span){object + member->start, object + member->start + member->size};
}

/* Storage that is still new, or has been freed, keeps its own story: the finding is then the one of a default run. */
static Bool needs_marking(const Watch *watch, Addr object) {
    SizeT size = watch->facts.size;
    if (!shadow_covers(object, size) ||
        (client_readable_end(object) < object + size && !client_is_mapped(object, size)))
        return False;
    for (UInt i = 0; i < n_parts(watch); i++) {
        Span part = part_of(watch, object, i);
        if (!shadow_is_untouched(part.start, part.end - part.start))
            return True;
    }
    return False;
}

static void mark_parts(const Watch *watch, Addr object, LifeEventKind kind, const CodePoint *point) {
    const LifeEvent *event = life_event(kind, trace_at(thread_running->tid, point), watch->facts.size, 0, watch->name);
    for (UInt i = 0; i < n_parts(watch); i++)
        life_event_mark(event, object, part_of(watch, object, i));
    site_epoch++;
}

void lifetime_on_destroyed(const Watch *watch, Addr object, const CodePoint *entry) {
    if (needs_marking(watch, object))
        mark_parts(watch, object, LIFE_DESTRUCTOR, entry);
}

static Bool is_zeroed(const Watch *watch, Addr object) {
    for (UInt i = 0; i < watch->facts.n_members; i++) {
        Span part = part_of(watch, object, i);
        SizeT size = part.end - part.start;
        if (!watch->members[i].shows_zeroing)
            continue;
        if (shadow_defined_prefix(part.start, size) < size || !client_is_readable(part.start, size))
            return False;
        for (Addr a = part.start; a < part.end; a++) {
            if (*(const UChar *)a != 0)
                return False;
        }
    }
    return True;
}

/* As in `new (&either.b) B(either.a)`, where the constructor has yet to read what the storage held. */
static Bool is_passed_to_constructor(const Watch *watch, Addr object) {
    for (UInt i = 1; i < watch->facts.n_arguments && i < ARCH_REGISTER_ARGUMENTS; i++) {
        if (*thread_register(thread_running, arch_argument_offsets[i]) - object < watch->facts.size)
            return True;
    }
    return False;
}

void lifetime_on_placement(Watch *watch) {
    const Thread *thread = thread_running;
    Addr object = *thread_register(thread, watch->facts.reg);
    if (!needs_marking(watch, object) || is_passed_to_constructor(watch, object) ||
        (watch->facts.may_be_zeroed && is_zeroed(watch, object)))
        return;
    CodePoint point = thread_point_at(thread, watch->facts.place);
    mark_parts(watch, object, LIFE_PLACEMENT, &point);
}
