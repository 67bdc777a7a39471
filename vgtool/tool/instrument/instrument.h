/* Adds the checks and the tracking to a block of VEX's IR. The core calls this for each block that it translates.
   docs/architecture.md explains the method, and the words *guard*, *step* and *plan*. */
#ifndef UNDEFGRIND_INSTRUMENT_INSTRUMENT_H
#define UNDEFGRIND_INSTRUMENT_INSTRUMENT_H

#include "pub_tool_basics.h"
#include "pub_tool_tooliface.h"

#include "instrument/superblock.h"

/* Fills in the whole block and returns True, or leaves it alone. `called` is the address that the client jumped to. */
typedef Bool (*BlockReplacer)(Superblock *block, Addr called);

/* The replacer gets each block first, and may do the work of a whole function in its place. */
void instrument_set_replacer(BlockReplacer replacer);

/* Emits a call that runs the hooks at `ip`. */
void instrument_hooks(Superblock *block, Addr ip);

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout, const VexGuestExtents *extents,
                 const VexArchInfo *host, IRType guest_word, IRType host_word);

#endif
