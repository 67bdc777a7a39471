/* Instruments loads. A load gets either a guard, which tests that the memory is defined, or a step that reads its
   shadow. Each function emits the client's statement too. */
#ifndef UNDEFGRIND_INSTRUMENT_LOAD_H
#define UNDEFGRIND_INSTRUMENT_LOAD_H

#include "instrument/superblock.h"

void load_begin(void);
void load_plain(Superblock *block, IRStmt *statement);
void load_guarded(Superblock *block, IRStmt *statement);

/* The load of a compare-and-swap, whose statement the caller emits afterwards. */
void load_for_swap(Superblock *block, const IRCAS *swap);

/* Checks `address` if `guard` holds. Returns it, or `otherwise` where the guard does not hold. */
Sum load_guarded_address(Superblock *block, IRExpr *guard, IRExpr *address, const void *otherwise);

#endif
