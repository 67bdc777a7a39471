/* Instruments reads and writes of registers, which VEX calls the guest state. One guard at the block's start tests
   those that are assumed to be defined. Accesses to the others become steps. */
#ifndef UNDEFGRIND_INSTRUMENT_STATE_H
#define UNDEFGRIND_INSTRUMENT_STATE_H

#include "instrument/superblock.h"

/* Emits the block's one guard for registers. state_end completes it. */
void state_begin(Superblock *block, Bool tracks_all);
void state_end(void);

/* For Iex_Get and Iex_GetI. */
void state_read(Superblock *block, IRTemp result, const IRExpr *read);

void state_write(Superblock *block, Int offset, IRExpr *data);
void state_write_indexed(Superblock *block, const IRPutI *write);

/* A step has written the shadow of this range. */
void state_note_written(UInt offset, UInt bytes);

#endif
