/* The things that own memory: heap blocks, stack frames, and the regions that pools, tensors and clients lay on them.
 */
#ifndef UNDEFGRIND_MEMORY_OBJECT_H
#define UNDEFGRIND_MEMORY_OBJECT_H

#include "trace/trace.h"

typedef enum {
    OBJECT_UNKNOWN, /* nothing is known to own the address */
    OBJECT_HEAP,    /* also memory from brk */
    OBJECT_STACK,
    OBJECT_POOL,
    OBJECT_TENSOR,
    OBJECT_FREED,
    OBJECT_CLIENT, /* made undefined by a client request */
} ObjectKind;

/* The first member of a record that another module attaches to an object, such as a tensor's. The record lives while a
   region, an origin or its maker holds a reference. */
typedef struct Tag {
    UInt references;
    void (*destroy)(struct Tag *tag);
} Tag;

/* Both accept NULL. */
static inline Tag *tag_retain(Tag *tag) {
    if (tag != NULL)
        tag->references++;
    return tag;
}

static inline void tag_release(Tag *tag) {
    if (tag != NULL && --tag->references == 0)
        tag->destroy(tag);
}

/* Where a stack frame's registers pointed, in bytes from the object's start. */
typedef struct {
    Long cfa; /* the canonical frame address: just above the return address */
    Long sp;
    Long fp;      /* meaningful only in a function that keeps a frame pointer */
    Bool dynamic; /* the object is one VLA or alloca block, and `born` is the instruction that made it */
} FrameShape;

typedef struct {
    ObjectKind kind;
    Addr start;
    SizeT size;
    ULong instance;     /* differs between any two heap blocks or regions of a run */
    const Trace *born;  /* the allocation; for a frame, its function's position at the read. NULL if unknown. */
    const Trace *freed; /* OBJECT_FREED only */
    Tag *tag;           /* the tensor, for OBJECT_TENSOR */
    const HChar *label; /* the client's name for it, or NULL. Never freed. */
    const HChar *type;  /* the type that the client stated, or NULL. Never freed. */
    FrameShape frame;   /* OBJECT_STACK only */
} Object;

/* Finds the innermost owner of `a`: a region, else a frame or a heap block. Its tag is borrowed.
   With no owner, *object is an OBJECT_UNKNOWN around the address. */
void object_at(ThreadId tid, Addr a, Object *object);

/* Lays a copy of *object over [start, start + size), hiding what was there, and retains its tag. Definedness does not
   change: call shadow_mark_fresh as well where the memory is new. The region ends when it is removed or covered, or
   when the heap block or mapping under it goes. */
void region_add(ThreadId tid, const Object *object);

void region_remove(Addr start, SizeT size);

/* The region that covers `a`, or NULL. Valid until regions next change. */
const Object *region_at(Addr a);

#endif
