/* Origins for a slot whose four bytes came from unrelated places, which one word cannot describe. The slot then
   holds the index of a *mixed record* of four origins. origin_pack makes these, and origin_mixed_byte reads them. */
#ifndef UNDEFGRIND_ORIGIN_MIXED_H
#define UNDEFGRIND_ORIGIN_MIXED_H

#include "origin/origin.h"

SizeT mixed_in_use(void);

/* Marks the record and its nodes. */
void mixed_mark(Origin mixed);

/* Frees the records that were not marked since the last sweep. */
void mixed_sweep(void);

#endif
