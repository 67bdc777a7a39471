/* The instrumenter, as the core calls it. */
#ifndef UNDEFGRIND_INSTRUMENT_INSTRUMENT_H
#define UNDEFGRIND_INSTRUMENT_INSTRUMENT_H

#include "pub_tool_basics.h"
#include "pub_tool_tooliface.h"

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout, const VexGuestExtents *extents,
                 const VexArchInfo *host, IRType guest_word, IRType host_word);

#endif
