/* Finds the *object* that owns an address: a heap block, a stack frame, or a *region*. A region is a range that a
   pool, a tensor or a client request has laid over other memory, and it hides what lies under it. */
#ifndef UNDEFGRIND_MEMORY_OBJECT_H
#define UNDEFGRIND_MEMORY_OBJECT_H

#include "trace/trace.h"

typedef enum {
    OBJECT_UNKNOWN, /* the tool has found no owner */
    OBJECT_HEAP,    /* also memory from brk */
    OBJECT_STACK,
    OBJECT_POOL,
    OBJECT_TENSOR,
    OBJECT_FREED,
    OBJECT_CLIENT,   /* made undefined by a client request */
    OBJECT_GLOBAL,   /* only in a finding, which has looked up the symbol */
    OBJECT_LIFETIME, /* a class's object that has been destroyed, or placed over old data */
} ObjectKind;

/* What the client meant by the latest request that made a region undefined. */
typedef enum {
    MARK_NONE,
    MARK_NO_ACCESS,   /* MAKE_MEM_NOACCESS, or a red zone */
    MARK_NEW_MEMORY,  /* an allocator hands it out: it was wholly undefined, or a part was not addressable */
    MARK_WHOLE_CHUNK, /* the same, because the range is exactly one chunk of a pool or of MALLOCLIKE */
    MARK_LIVE_DATA,   /* it held data that the program may go on to use, such as the key of a constant-time test */
} ClientMark;

/* For a region of memory/pool_room.h: what it held before it was forbidden. */
typedef enum { ROOM_NONE, ROOM_UNDEFINED, ROOM_ZEROS } PoolRoom;

/* The first member of a record that another module attaches to an object, such as a tensor's. The record lives while a
   region, an origin or its maker holds a reference. */
typedef struct Tag {
    UInt references;
    void (*destroy)(struct Tag *tag);
    void (*on_unwritten_read)(struct Tag *tag); /* called when the object becomes a source; may be NULL */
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
    ClientMark mark;    /* regions only. The parts of one region may differ in it. */
    PoolRoom room;
    const struct LifeEvent *event; /* what made it undefined again, or NULL: see memory/life_event.h */
} Object;

typedef enum { SIDE_INSIDE, SIDE_BEFORE, SIDE_AFTER } ObjectSide;

/* Where an address lies with regard to the object that it is put down to. */
typedef struct {
    ObjectSide side;
    Bool is_certain; /* False where another object is nearly as close */
} Placement;

/* Finds the innermost owner of `a`: a region, else a frame or a heap block. Its tag is borrowed.
   With no owner, *object is an OBJECT_UNKNOWN around the address. */
void object_at(ThreadId tid, Addr a, Object *object);

/* Lays a copy of *object over [start, start + size), hiding what was there, and retains its tag. Definedness does not
   change: call shadow_mark_fresh as well where the memory is new. The region ends when it is removed or covered, or
   when the heap block, frame or mapping under it goes. */
void region_add(ThreadId tid, const Object *object);

void region_remove(Addr start, SizeT size);

/* Marks those parts of regions that lie in the range. */
void region_set_mark(Addr start, SizeT size, ClientMark mark);

/* Ends what makes regions in the range unaddressable: a freed chunk or a request's region goes, and any other loses
   its MARK_NO_ACCESS. Calls `visit`, unless it is NULL, for each range that this frees. */
void region_allow(Addr start, SizeT size, void (*visit)(Addr start, SizeT size));

/* Whether a frame that has held regions returns to `ip`. Code there must first call region_end_frame with its stack
   pointer, since the next call from the same place makes a frame that nothing else tells from the old one. */
Bool region_awaits_return_to(Addr ip);
void region_end_frame(Addr cfa);

/* The region that covers `a`, or NULL. Valid until regions next change. */
const Object *region_at(Addr a);

#endif
