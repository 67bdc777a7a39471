/* The records of slots whose bytes have unrelated origins. origin_pack makes them, and origin_mixed_byte reads them. */
#ifndef UNDEFGRIND_ORIGIN_MIXED_H
#define UNDEFGRIND_ORIGIN_MIXED_H

#include "origin/origin.h"

SizeT mixed_in_use(void);

/* Marks the record and its nodes. */
void mixed_mark(Origin mixed);

/* Frees the records that were not marked since the last sweep. */
void mixed_sweep(void);

#endif
