/* Hands the client's malloc, operator new and their relatives to the tool. The core's interface for this has fifteen
   parameters, and differs between versions. */
#ifndef UNDEFGRIND_VGCORE_ALLOCATOR_H
#define UNDEFGRIND_VGCORE_ALLOCATOR_H

#include "pub_tool_basics.h"

/* One family of functions: malloc and free, new and delete, or their forms for arrays. */
typedef struct {
    void *(*allocate)(ThreadId tid, SizeT size);
    void *(*allocate_aligned)(ThreadId tid, SizeT size, SizeT alignment);
    void (*release)(ThreadId tid, void *block);
} AllocatorFamily;

typedef struct {
    AllocatorFamily malloc, new, new_array;
    void *(*calloc)(ThreadId tid, SizeT count, SizeT size);
    void *(*realloc)(ThreadId tid, void *block, SizeT size);
    SizeT (*usable_size)(ThreadId tid, void *block);
    SizeT red_zone_bytes;
} ClientAllocator;

/* Call from pre_clo_init. */
void allocator_replace(ClientAllocator allocator);

/* Whether it is left to the tool to free a block that is reallocated to 0 bytes. Older cores do that themselves. */
Bool allocator_realloc_to_zero_frees(void);

#endif
