/* Instruments stores. Each function emits the client's statement too. */
#ifndef UNDEFGRIND_INSTRUMENT_STORE_H
#define UNDEFGRIND_INSTRUMENT_STORE_H

#include "instrument/block.h"

void store_plain(Block *block, IRStmt *statement);
void store_guarded(Block *block, IRStmt *statement);
void store_swap(Block *block, IRStmt *statement);

#endif
