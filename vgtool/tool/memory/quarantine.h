/* The freed heap blocks that are kept from reuse, so that a late access is still seen as one. */
#ifndef UNDEFGRIND_MEMORY_QUARANTINE_H
#define UNDEFGRIND_MEMORY_QUARANTINE_H

#include "memory/blocks.h"

/* --freelist-vol and --freelist-big-blocks, or -1 where none was given. */
extern Long quarantine_most_bytes, quarantine_big_block_bytes;

/* Call once the options are known. `release` is given each block that leaves. */
void quarantine_init(void (*release)(Addr start));

/* Older blocks leave to make room: the big ones first, and no small one for the sake of a big one. So the newest block
   always stays, whatever its size. `has_pages` is False if its memory has been given back to the kernel. */
void quarantine_add(const BlockExtent *block, Bool has_pages);

void quarantine_empty(void);

#endif
