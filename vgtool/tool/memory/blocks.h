/* Allocates and frees the client's heap blocks, and finds the block at an address. The records lie apart from the
   blocks, where the client cannot overwrite them. What lies around the blocks is made undefined here. The shadow
   of a block itself is left to the caller. */
#ifndef UNDEFGRIND_MEMORY_BLOCKS_H
#define UNDEFGRIND_MEMORY_BLOCKS_H

#include "memory/object.h"

enum { BLOCK_ALIGNMENT = 16 };

/* The functions that allocate and release a block must be of one family. */
typedef enum { FAMILY_MALLOC, FAMILY_NEW, FAMILY_NEW_ARRAY } BlockFamily;

typedef struct {
    Addr start;
    SizeT size;
    SizeT capacity;   /* the bytes past `size` are nobody's */
    Bool is_zero;     /* from blocks_allocate */
    Bool has_regions; /* from blocks_free */
} BlockExtent;

/* Call once the options are known. */
void blocks_init(void);

/* `alignment` is a power of two. Returns False if there is no room. */
Bool blocks_allocate(SizeT size, SizeT alignment, BlockFamily family, const Trace *born, BlockExtent *block);

/* These return False unless a live block starts at `a`. */
Bool blocks_size_of(Addr a, SizeT *size);
Bool blocks_family_of(Addr a, BlockFamily *family);
Bool blocks_free(Addr a, const Trace *freed, BlockExtent *block);

/* The live or freed block that holds `a`. With none, returns False and makes object->kind OBJECT_UNKNOWN. */
Bool blocks_object_at(Addr a, Object *object);

/* The same, where the slack after a block counts as its own. */
Bool blocks_object_or_slack_at(Addr a, Object *object);

/* A region now lies at `a`, and must end with the block there, if there is one. */
void blocks_note_region(Addr a);

/* What has been allocated since the program started, whether freed since or not. */
typedef struct {
    ULong blocks, bytes;
} HeapUsage;
extern HeapUsage blocks_usage;

/* Visits each live block, in no particular order. `instance` rises with the time of the allocation. */
typedef void (*ObjectVisitor)(const Object *object);
void blocks_visit_live(ObjectVisitor visit);

#endif
