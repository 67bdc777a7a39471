/* Says whether the client may access an address, in Memcheck's sense, and if not, what lies there.

   There is no shadow for this. The answer comes from the mappings, the heap's blocks and the regions, so it costs
   nothing until it is asked for, and then a few look-ups for each object in the range. A stack counts as addressable
   below its stack pointer too. */
#ifndef UNDEFGRIND_MEMORY_ADDRESSABLE_H
#define UNDEFGRIND_MEMORY_ADDRESSABLE_H

#include "memory/owner.h"

typedef enum {
    ACCESS_ALLOWED,
    ACCESS_UNMAPPED,       /* or mapped with no permission at all */
    ACCESS_BETWEEN_BLOCKS, /* in the heap, but in no block */
    ACCESS_FREED,          /* a heap block or a chunk of the client's allocator; object_at gives it */
    ACCESS_FORBIDDEN,      /* by MAKE_MEM_NOACCESS, or as a chunk's red zone; object_at gives it */
} Access;

/* Takes any address. The answer holds for at least `*size` bytes from `a`, which is 1 or more. */
Access access_at(Addr a, SizeT *size);

/* The distance to the first byte that is not ACCESS_ALLOWED, or `size` if there is none. Takes any range. */
SizeT addressable_prefix(Addr a, SizeT size);

/* In an ignored range the client reads unaddressable memory on purpose, as a conservative collector does. */
void access_set_ignored(Span span, Bool is_ignored);
Bool access_ignores_part_of(Span span);

/* While this is False, no range is ignored. */
extern Bool access_has_ignored_ranges;

#endif
