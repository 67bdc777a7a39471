/* Turns operations and helper calls into the steps that apply their rules. */
#ifndef UNDEFGRIND_INSTRUMENT_COMPUTE_H
#define UNDEFGRIND_INSTRUMENT_COMPUTE_H

#include "instrument/superblock.h"

/* Gives `result` the shadow of an expression that reads neither memory nor registers. */
void compute_shadow(Superblock *block, IRTemp result, const IRExpr *expression);

/* Emits such an expression. The atom that it returns has a shadow until the next call. */
IRExpr *compute_scratch(Superblock *block, IRExpr *expression);

/* Emits the client's call of a dirty helper too. */
void compute_helper(Superblock *block, IRStmt *statement);

#endif
