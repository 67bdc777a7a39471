/* The memory that the block at hand has already found or made defined. It needs no guard, and no write of shadow. */
#ifndef UNDEFGRIND_INSTRUMENT_DEFINED_RANGES_H
#define UNDEFGRIND_INSTRUMENT_DEFINED_RANGES_H

#include "instrument/superblock.h"

void defined_ranges_clear(void);

/* The range has become undefined, and so may anything that is addressed from another base. */
void defined_ranges_remove(Sum start, UInt bytes);

void defined_ranges_add(Sum start, UInt bytes);
Bool defined_ranges_cover(Sum start, UInt bytes);

#endif
