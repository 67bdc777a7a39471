/* Adds the checks that lead to findings: of a branch's condition, an address, and the target of a jump. */
#ifndef UNDEFGRIND_INSTRUMENT_CHECK_H
#define UNDEFGRIND_INSTRUMENT_CHECK_H

#include "instrument/superblock.h"

/* An address, or the target of a jump. The check runs at once, since what follows may crash. */
void check_address(Superblock *block, IRExpr *atom);

/* Checks the condition of `exit`, which is the statement being instrumented. */
void check_branch(Superblock *block, const IRStmt *exit);

#endif
