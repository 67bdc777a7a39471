/* Adds the code by which a block counts its own runs, for codegen/profile.h. */
#ifndef UNDEFGRIND_CODEGEN_COUNTING_H
#define UNDEFGRIND_CODEGEN_COUNTING_H

#include "libvex_ir.h"

#include "codegen/profile.h"

/* `block` is one basic block, instrumented and flat. Returns the block with the counting. */
IRSB *counting_add(const IRSB *block, BlockProfile *profile);

#endif
