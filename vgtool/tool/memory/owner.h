/* The look-ups behind object_at, for callers that also need the range of addresses for which an answer holds. */
#ifndef UNDEFGRIND_MEMORY_OWNER_H
#define UNDEFGRIND_MEMORY_OWNER_H

#include "arch/arch.h"
#include "memory/object.h"
#include "vgcore/probe.h"

typedef struct {
    Addr start, end;
} Span;

static inline Bool span_holds(Span span, Addr a) {
    return a - span.start < span.end - span.start;
}

static inline Span span_overlap(Span a, Span b) {
    return (Span){a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
}

typedef struct {
    Object object; /* a frame's `born` is left NULL */
    Span visible;  /* around the address, the part of the object that nothing hides */
    Addr frame_ip;
} Owner;

void owner_at(ThreadId tid, Addr a, Owner *owner);

/* A number for Object.instance. */
static inline ULong owner_new_instance(void) {
    extern ULong owner_last_instance;
    return ++owner_last_instance;
}

/* region_at, and the span around `a` for which it gives the same. */
const Object *region_around(Addr a, Span *span);

/* Identifies one call of a function by its frame's place and return address. Once that address has been overwritten,
   the frame has ended. */
typedef struct {
    Addr cfa; /* 0 for memory that is no frame's */
    Addr return_address;
} FrameMark;

static inline Bool frame_mark_holds(FrameMark mark) {
    return probe_word((Addr)arch_return_slot(mark.cfa)) == mark.return_address;
}

/* Finds the frame that holds `a` on the stack of one thread. */
Bool frame_at(ThreadId tid, Addr a, Owner *owner);

FrameMark frame_mark_of(const Object *frame);

/* The function at *point has just made a VLA or an alloca block, which starts at its stack pointer. */
void frame_note_dynamic(const CodePoint *point, SizeT size);

#endif
