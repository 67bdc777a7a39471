/* Instruments loads. Each function emits the client's statement too. */
#ifndef UNDEFGRIND_INSTRUMENT_LOAD_H
#define UNDEFGRIND_INSTRUMENT_LOAD_H

#include "instrument/block.h"

void load_begin(void);
void load_plain(Block *block, IRStmt *statement);
void load_guarded(Block *block, IRStmt *statement);

/* The load of a compare-and-swap, whose statement the caller emits afterwards. */
void load_for_swap(Block *block, const IRCAS *swap);

/* Checks `address` if `guard` holds. Returns it, or `otherwise` where the guard does not hold. */
Sum load_guarded_address(Block *block, IRExpr *guard, IRExpr *address, const void *otherwise);

#endif
