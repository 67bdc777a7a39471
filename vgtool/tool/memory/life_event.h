/* Remembers which event made an object's storage undefined again, under --check=lifetime.

   Such storage is fresh, but it is not the heap block's or the frame's to answer for. So each of its slots gets a
   *stamp* in the shadow, which holds the event and the object's start. The stamp goes when the slot is next marked or
   gets an origin. */
#ifndef UNDEFGRIND_MEMORY_LIFE_EVENT_H
#define UNDEFGRIND_MEMORY_LIFE_EVENT_H

#include "memory/owner.h"

typedef enum { LIFE_DESTRUCTOR, LIFE_PLACEMENT, LIFE_SCOPE, LIFE_RETURN } LifeEventKind;

/* Events are interned, and live for the whole run. */
typedef struct LifeEvent {
    struct LifeEvent *next;
    UWord hash;
    LifeEventKind kind;
    const Trace *trace;
    SizeT size;        /* of the object */
    Long frame_end;    /* of a variable or a frame: the canonical frame address, from the object's start */
    const HChar *type; /* of the object, if the describer cannot tell it from the trace; else NULL */
    UInt number;
} LifeEvent;

const LifeEvent *life_event(LifeEventKind kind, const Trace *trace, SizeT size, Long frame_end, const HChar *type);

/* Whether the object is dead, as opposed to new and unwritten. Accepts NULL. */
static inline Bool life_event_is_end(const LifeEvent *event) {
    return event != NULL && (event->kind == LIFE_DESTRUCTOR || event->kind == LIFE_RETURN);
}

/* As in the JSON. */
const HChar *life_event_name(const LifeEvent *event);

/* Makes `part` of the object at `start` undefined. */
void life_event_mark(const LifeEvent *event, Addr start, Span part);

/* Finds the object whose event made the fresh byte at `a` undefined. Its `event` is set. */
Bool life_event_owner(Addr a, Owner *owner);

#endif
