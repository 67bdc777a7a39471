/* Has VEX translate a single instruction into its IR. */
#ifndef UNDEFGRIND_LOOKAHEAD_LIFT_H
#define UNDEFGRIND_LOOKAHEAD_LIFT_H

#include "pub_tool_basics.h"

#include "libvex.h"

/* `bytes` is a copy of the code at `ip`. The result is flat, and lasts until VEX is next used. Not to be called while
   VEX is translating. */
const IRSB *lift_instruction(const UChar *bytes, Addr ip);

#endif
