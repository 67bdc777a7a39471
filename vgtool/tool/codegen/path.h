/* Chooses the basic blocks of a superblock.

   Code that has rarely run is translated one basic block at a time. From a hot block, a path follows the way that the
   program usually takes: through branches, calls, returns and indirect jumps. Every other way is a side exit. Values
   then stay in registers along the path, and one guard serves many blocks.

   A block that has met undefined data is left to VEX and joins no path. So what is found there does not depend on how
   often the code has run. */
#ifndef UNDEFGRIND_CODEGEN_PATH_H
#define UNDEFGRIND_CODEGEN_PATH_H

#include "codegen/profile.h"
#include "vgcore/decode.h"

/* A SuperblockBuilder. */
IRJumpKind path_build(IRSB *block, Addr entry);

/* Whether the block at hand is a hot path. */
Bool path_is_hot(void);

/* Adds the counting to the instrumented block, if it is not hot yet. */
IRSB *path_finish(IRSB *block);

/* Call at the end of each translation. */
void path_end(Bool went_to_vex);

#endif
