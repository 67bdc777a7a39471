/* Instruments stores. Defined data gets a store of zeros to its shadow, and tracked data gets a step. Each function
   emits the client's statement too. */
#ifndef UNDEFGRIND_INSTRUMENT_STORE_H
#define UNDEFGRIND_INSTRUMENT_STORE_H

#include "instrument/superblock.h"

void store_plain(Superblock *block, IRStmt *statement);
void store_guarded(Superblock *block, IRStmt *statement);
void store_swap(Superblock *block, IRStmt *statement);

#endif
