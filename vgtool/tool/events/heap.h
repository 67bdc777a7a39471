/* The client's malloc and free: the blocks, their shadow, and what goes wrong. */
#ifndef UNDEFGRIND_EVENTS_HEAP_H
#define UNDEFGRIND_EVENTS_HEAP_H

#include "pub_tool_basics.h"

void heap_pre_clo_init(void);
void heap_post_clo_init(void);
Bool heap_process_option(const HChar *option);

/* These return NULL if there is no room. */
void *heap_malloc(ThreadId tid, SizeT size);
void *heap_malloc_aligned(ThreadId tid, SizeT size, SizeT alignment);
void *heap_calloc(ThreadId tid, SizeT count, SizeT size);

Bool heap_is_block(const void *block);

/* Neither takes NULL. */
void *heap_realloc(ThreadId tid, void *old, SizeT size);
void heap_free(ThreadId tid, void *start);

#endif
