/* Gives an origin to *fresh* memory, which has never been written. It has none stored, and gets one when it is read. */
#ifndef UNDEFGRIND_ORIGIN_FRESH_H
#define UNDEFGRIND_ORIGIN_FRESH_H

#include "memory/owner.h"
#include "origin/origin.h"

/* The fresh byte at each address of `span` has the origin {base + 8 * address}. */
typedef struct {
    Span span;
    ULong base;
    Bool is_frame; /* then the reader adds a serial number, as frames have none of their own */
    ULong stamp;   /* only the slots that have this one, or like it none, belong to the span */
} Fresh;

/* One load, or the whole range that a copy or a system call reads. */
typedef struct {
    Span span;
    Bool is_range;
} ReadAccess;

/* `access` includes `a`, and `read` is the stack of the reader. */
void fresh_at(ThreadId tid, Addr a, ReadAccess access, const Trace *read, Fresh *fresh);

#endif
