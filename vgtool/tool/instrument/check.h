/* Adds the checks that lead to findings: of a branch's condition, an address, and the target of a jump. */
#ifndef UNDEFGRIND_INSTRUMENT_CHECK_H
#define UNDEFGRIND_INSTRUMENT_CHECK_H

#include "instrument/superblock.h"

/* An address, or the target of a jump. The check runs at once, since what follows may crash. */
void check_address(Superblock *block, IRExpr *atom);

/* A superblock may go on at the likely target of an indirect jump. Its side exit for any other target has this
   comparison as its condition, which VEX uses for no branch of the client's. */
#define CHECK_TARGET_DIFFERS Iop_ExpCmpNE64

/* Returns the jump's target for such an exit, and NULL for any other. */
IRExpr *check_target_of(const Superblock *block, const IRStmt *exit);

/* Checks the condition of `exit`, which is the statement being instrumented. */
void check_branch(Superblock *block, const IRStmt *exit);

#endif
