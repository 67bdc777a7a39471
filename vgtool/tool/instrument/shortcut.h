/* Does the work of the preload's busiest functions in one call from generated code: malloc and free skip the round trip
   of a client request, and memcpy and memset move shadow by the range. */
#ifndef UNDEFGRIND_INSTRUMENT_SHORTCUT_H
#define UNDEFGRIND_INSTRUMENT_SHORTCUT_H

#include "instrument/block.h"

/* Call before the client starts. */
void shortcut_init(void);

/* Whether the client has loaded the preload. */
Bool shortcut_found_preload(void);

/* Returns False unless the block starts such a function. `called` is the address that the client jumped to. */
Bool shortcut_replace_block(Block *block, Addr called);

#endif
