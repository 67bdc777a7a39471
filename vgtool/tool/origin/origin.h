/* An origin says which bits of which object an undefined value came from, and by what way.

   Memory, registers and temporaries keep one Origin for each slot of 4 bytes. It means something only for the slot's
   undefined bits. Origins are collected between runs of client code, so only shadow may keep one for longer. */
#ifndef UNDEFGRIND_ORIGIN_ORIGIN_H
#define UNDEFGRIND_ORIGIN_ORIGIN_H

#include "shadow/value.h"

/* An Origin holds, from the top: a node (the source and the history), a grain, and a position in the source, in bits.
 */
enum { ORIGIN_NODE_BITS = 23, ORIGIN_GRAIN_BITS = 2, ORIGIN_POSITION_BITS = 39 };
enum { ORIGIN_NODE_SHIFT = ORIGIN_GRAIN_BITS + ORIGIN_POSITION_BITS };
_Static_assert(ORIGIN_NODE_BITS + ORIGIN_NODE_SHIFT == 8 * sizeof(Origin), "an origin is one word");

/* What bit i of a slot has to do with the origin's position p. */
typedef enum {
    GRAIN_EXACT = 0,  /* it is the source's bit p + i, or that bit inverted, whatever the garbage is */
    GRAIN_BYTES = 1,  /* it was computed from the source at p + (i & ~7) */
    GRAIN_HALVES = 2, /* it was computed from the source at p + (i & ~15) */
    GRAIN_WHOLE = 3,  /* it was computed from the source at p */
} Grain;

enum {
    ORIGIN_NODE_UNKNOWN = 0,
    /* From here up the origin is *mixed*: no grain describes the slot's bytes, and the field is no node. Its grain is
       GRAIN_BYTES or GRAIN_HALVES, so a test for GRAIN_EXACT or GRAIN_WHOLE also rules it out. */
    ORIGIN_FIRST_MIXED = 3 << (ORIGIN_NODE_BITS - 2),
    /* The position is the index of a record of four origins. For other mixed origins, see origin/strided.h. */
    ORIGIN_NODE_RECORD = (1 << ORIGIN_NODE_BITS) - 1,
};

#define ORIGIN_POSITION_MASK ((1ULL << ORIGIN_POSITION_BITS) - 1)
#define ORIGIN_GRAIN_MASK ((ULong)GRAIN_WHOLE << ORIGIN_POSITION_BITS)
#define ORIGIN_UNKNOWN ((Origin){ORIGIN_GRAIN_MASK})

static inline UInt origin_node(Origin origin) {
    return (UInt)(origin.raw >> ORIGIN_NODE_SHIFT);
}

static inline Grain origin_grain(Origin origin) {
    return (Grain)((origin.raw & ORIGIN_GRAIN_MASK) >> ORIGIN_POSITION_BITS);
}

static inline Bool origin_is_mixed(Origin origin) {
    return origin_node(origin) >= ORIGIN_FIRST_MIXED;
}

/* Not for a mixed origin. */
static inline Origin origin_with_grain(Origin origin, Grain grain) {
    return (Origin){(origin.raw & ~ORIGIN_GRAIN_MASK) | (ULong)grain << ORIGIN_POSITION_BITS};
}

/* Not for a mixed origin. A position may lie up to 256 bits outside its source, as it does after a left shift. */
static inline Origin origin_moved(Origin origin, Long bits) {
    return (Origin){origin.raw + (ULong)bits};
}

Origin origin_mixed_byte(Origin mixed, UInt byte);

/* The origin that one byte of a slot would have as byte 0 of another: GRAIN_EXACT or GRAIN_WHOLE, and never mixed. */
static inline Origin origin_of_byte(Origin slot, UInt byte) {
    Grain grain = origin_grain(slot);
    if (grain == GRAIN_EXACT)
        return origin_moved(slot, 8L * byte);
    if (grain == GRAIN_WHOLE)
        return slot;
    if (origin_is_mixed(slot))
        return origin_mixed_byte(slot, byte);
    return origin_with_grain(origin_moved(slot, 8L * (grain == GRAIN_BYTES ? byte : byte & 2)), GRAIN_WHOLE);
}

/* The GRAIN_WHOLE origin of something computed from bit `bit` (0 to 31) of a slot. */
static inline Origin origin_of_bit(Origin slot, UInt bit) {
    Origin byte = origin_of_byte(slot, bit / 8);
    return origin_grain(byte) == GRAIN_EXACT ? origin_with_grain(origin_moved(byte, bit % 8), GRAIN_WHOLE) : byte;
}

/* The inverse of origin_of_byte. Only the bytes that have a bit set in `undefined` (the slot's shadow) are read. */
Origin origin_pack(const Origin bytes[4], UInt undefined);

/* The same origin, with a note in its history that it was multiplied by a floating-point zero. Not for a mixed one. */
Origin origin_times_zero(Origin origin);

/* Whether both are GRAIN_EXACT and stand for the very same bits of garbage, whichever way each came. Then a bit that is
   undefined in both slots is always equal or always opposite in them. */
Bool origin_same_garbage(Origin a, Origin b);

#endif
