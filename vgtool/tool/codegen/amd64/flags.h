/* Removes needless writes of the flags. VEX records them in four words of the guest state, at nearly every
   instruction. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_FLAGS_H
#define UNDEFGRIND_CODEGEN_AMD64_FLAGS_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

/* Drops the writes of flags that no instruction reads, from a basic block as it comes from VEX's decoder. VEX would
   keep those that a load follows, since it is told to keep all registers current there; but a restart has no use for
   them. */
void flags_drop_dead_writes(IRSB *block);

#endif
