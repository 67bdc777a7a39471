/* Does the work of the preload's busiest functions in one call from generated code: malloc and free skip the round trip
   of a client request, and memcpy and memset move shadow by the range. */
#ifndef UNDEFGRIND_EVENTS_DIRECT_CALLS_H
#define UNDEFGRIND_EVENTS_DIRECT_CALLS_H

#include "instrument/superblock.h"

/* Call before the client starts. */
void direct_calls_init(void);

/* Whether the client has loaded the preload. */
Bool direct_calls_found_preload(void);

/* Whether such a function starts at `ip`. */
Bool direct_calls_start_at(Addr ip);

/* Returns False unless the block starts such a function. `called` is the address that the client jumped to. */
Bool direct_calls_replace_block(Superblock *block, Addr called);

#endif
