/* The uses of a value that are findings if it is undefined. */
#ifndef UNDEFGRIND_INSTRUMENT_CHECK_H
#define UNDEFGRIND_INSTRUMENT_CHECK_H

#include "instrument/superblock.h"

/* An address, or the target of a jump. The check runs at once, since what follows may crash. */
void check_address(Superblock *block, IRExpr *atom);

/* The guard of the exit at hand. */
void check_branch(Superblock *block, const IRStmt *exit);

#endif
