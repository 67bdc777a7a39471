/* Remembers which code each hot path was made from. The core knows only a path's first basic block, so when other code
   is discarded, the paths that hold it are found here. */
#ifndef UNDEFGRIND_CODEGEN_PATH_INDEX_H
#define UNDEFGRIND_CODEGEN_PATH_INDEX_H

#include "codegen/profile.h"
#include "vgcore/decode.h"

/* A path is known by the profile of its first block. */
void path_index_add(BlockProfile *path, const BasicBlock *part);
void path_index_remove(BlockProfile *path);

/* Discards each path that has a part in the range. */
void path_index_discard(Addr start, SizeT size);

#endif
