/* Mixed origins that need no record, because the slot's lanes lie evenly spaced in one source. That is what a loop
   makes of an array when it changes the elements' width, as from floats to bytes.

   The grain gives the width of a lane, and the position is that of lane 0. The node's field holds, from the top:
     2 bits   ones, as in every mixed origin
     2 bits   the distance between lanes in the source: 8, 16, 32 or 64 bits
     1 bit    whether the lanes are exact copies
     18 bits  the node; one that does not fit gets a record */
#ifndef UNDEFGRIND_ORIGIN_STRIDED_H
#define UNDEFGRIND_ORIGIN_STRIDED_H

#include "origin/origin.h"

enum {
    STRIDED_NODE_BITS = 18,
    STRIDED_NODE_LIMIT = (1 << STRIDED_NODE_BITS) - 1, /* with all bits set it could be ORIGIN_NODE_RECORD */
    STRIDED_EXACT = 1 << STRIDED_NODE_BITS,
    STRIDED_DISTANCE_SHIFT = STRIDED_NODE_BITS + 1,
};
_Static_assert(ORIGIN_FIRST_MIXED == 3 << (STRIDED_DISTANCE_SHIFT + 2), "the fields fill a node's bits");

static inline Bool origin_is_strided(Origin origin) {
    return origin_is_mixed(origin) && origin_node(origin) != ORIGIN_NODE_RECORD;
}

static inline UInt strided_node(Origin strided) {
    return origin_node(strided) & STRIDED_NODE_LIMIT;
}

/* As origin_of_byte. */
static inline Origin strided_byte(Origin strided, UInt byte) {
    UInt field = origin_node(strided);
    UInt in_halves = origin_grain(strided) == GRAIN_HALVES;
    ULong lane =
        (strided.raw & ORIGIN_POSITION_MASK) + ((byte >> in_halves) << (3 + (field >> STRIDED_DISTANCE_SHIFT) % 4));
    return (Origin){(ULong)strided_node(strided) << ORIGIN_NODE_SHIFT |
                    (field & STRIDED_EXACT ? lane + 8UL * (byte & in_halves) : lane | ORIGIN_GRAIN_MASK)};
}

/* As origin_pack, for at least two undefined bytes. Returns False if they have no such pattern. */
Bool strided_pack(const Origin bytes[4], UInt undefined, Origin *strided);

#endif
