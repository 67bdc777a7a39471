/* The client's malloc and free: the blocks, their shadow, and what goes wrong. */
#ifndef UNDEFGRIND_EVENTS_HEAP_H
#define UNDEFGRIND_EVENTS_HEAP_H

#include "memory/blocks.h"

void heap_pre_clo_init(void);
Bool heap_process_option(const HChar *option);

/* These return NULL if there is no room. */
void *heap_allocate(ThreadId tid, SizeT size, SizeT alignment, BlockFamily family);
void *heap_calloc(ThreadId tid, SizeT count, SizeT size);

Bool heap_is_block(const void *block);

/* Neither takes NULL. */
void *heap_realloc(ThreadId tid, void *old, SizeT size);
void heap_release(ThreadId tid, void *start, BlockFamily family);

#endif
