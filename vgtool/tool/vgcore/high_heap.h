/* Places the client's heap at addresses that no 32-bit number equals.

   The core starts the heap at about 80 million. A search for leaks would then take counters, hashes and times of that
   size for pointers, and a leak would change its kind from one run to the next. */
#ifndef UNDEFGRIND_VGCORE_HIGH_HEAP_H
#define UNDEFGRIND_VGCORE_HIGH_HEAP_H

#include "pub_tool_basics.h"

/* Call before the first allocation. */
void high_heap_enable(void);

/* Does what the core's am_mmap_client_heap does, but at a high address if that is enabled and there is room. */
SysRes high_heap_map(SizeT size, Int protection);

#endif
