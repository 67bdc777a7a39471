/* The memory that the block at hand has already found or made defined. It needs no guard, and no write of shadow. */
#ifndef UNDEFGRIND_INSTRUMENT_KNOWN_H
#define UNDEFGRIND_INSTRUMENT_KNOWN_H

#include "instrument/block.h"

void known_forget_all(void);

/* The range has become undefined, and so may anything that is addressed from another base. */
void known_forget(Sum start, UInt bytes);

void known_add(Sum start, UInt bytes);
Bool known_covers(Sum start, UInt bytes);

#endif
