/* Remembers, during one translation, which memory the block has already guarded or made defined. A later load from
   there needs no guard, and a later store of defined data need not write the shadow. */
#ifndef UNDEFGRIND_INSTRUMENT_DEFINED_RANGES_H
#define UNDEFGRIND_INSTRUMENT_DEFINED_RANGES_H

#include "instrument/superblock.h"

void defined_ranges_clear(void);

/* The range has become undefined, and so may anything that is addressed from another base. */
void defined_ranges_remove(Sum start, UInt bytes);

void defined_ranges_add(Sum start, UInt bytes);
Bool defined_ranges_cover(Sum start, UInt bytes);

#endif
