/* Origins for a slot whose four bytes came from unrelated places, which one word cannot describe. The slot then
   holds the index of a *mixed record* of four origins. origin_pack makes these, and origin_mixed_byte reads them.
   Evenly spaced lanes need no record: see origin/strided.h. */
#ifndef UNDEFGRIND_ORIGIN_MIXED_H
#define UNDEFGRIND_ORIGIN_MIXED_H

#include "origin/origin.h"

/* origin_of_byte for all four bytes. */
void mixed_unpack(Origin mixed, Origin bytes[4]);

SizeT mixed_in_use(void);

/* Marks its nodes, and its record if it has one. */
void mixed_mark(Origin mixed);

/* Frees the records that were not marked since the last sweep. */
void mixed_sweep(void);

#endif
