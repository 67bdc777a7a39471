/* Helpers with which a rule reads its operands, writes its result, and chooses the result's origin. A `reach` is a
   mask of the operand's undefined bits that can change the result. To *blame* a bit is to give the result its
   origin. */
#ifndef UNDEFGRIND_RULES_OPERAND_H
#define UNDEFGRIND_RULES_OPERAND_H

#include "rules/rules.h"
#include "rules/word.h"

enum { SLOT_BITS = 32 };
#define SLOT_FULL 0xFFFFFFFFU

typedef ULong Half __attribute__((vector_size(16)));

/* Word `index` of a value of `bytes`. Each read is as wide as the store that made the value, which keeps it fast. */
ALWAYS_INLINE ULong bits_word(const Bits *bits, UInt bytes, UInt index) {
    if (bytes >= 8)
        return bits->u64[index];
    return bytes == 4 ? bits->u32[0] : bytes == 2 ? bits->u16[0] : bits->u8[0];
}

ALWAYS_INLINE ULong bits_lane(const Bits *bits, UInt width, UInt lane) {
    return width == 64   ? bits->u64[lane]
           : width == 32 ? bits->u32[lane]
           : width == 16 ? bits->u16[lane]
                         : bits->u8[lane];
}

/* Calls function(step, lane_bits, ...) with a constant width, so that each width gets code of its own. */
#define FOR_LANE_WIDTH(step, function, ...)                                                                            \
    ((step)->rule->lane_bits == 64   ? function(step, 64, ##__VA_ARGS__)                                               \
     : (step)->rule->lane_bits == 32 ? function(step, 32, ##__VA_ARGS__)                                               \
     : (step)->rule->lane_bits == 16 ? function(step, 16, ##__VA_ARGS__)                                               \
                                     : function(step, 8, ##__VA_ARGS__))

static inline UInt words_in(UInt bytes) {
    return (bytes + 7) / 8;
}

/* For an operand of up to 8 bytes. */
ALWAYS_INLINE ULong operand_undefined(const Step *step, UInt operand) {
    return bits_word(&step->in[operand]->undefined, step->in_bytes[operand], 0);
}

ALWAYS_INLINE Partial operand_word(const Step *step, UInt operand) {
    return word_of(bits_word(step->value[operand], step->in_bytes[operand], 0), operand_undefined(step, operand));
}

ALWAYS_INLINE Partial operand_lane(const Step *step, UInt operand, UInt width, UInt lane) {
    return word_of(bits_lane(step->value[operand], width, lane), bits_lane(&step->in[operand]->undefined, width, lane));
}

/* Writes all 32 bytes. */
ALWAYS_INLINE void shadow_set_words(Shadow *out, ULong low, ULong high) {
    Half *halves = (Half *)&out->undefined;
    halves[0] = (Half){low, high};
    halves[1] = (Half){0, 0};
}

ALWAYS_INLINE void shadow_clear(Shadow *out) {
    shadow_set_words(out, 0, 0);
}

/* A result of up to 8 bytes that was computed from one place. */
ALWAYS_INLINE void shadow_set_scalar(Shadow *out, ULong undefined, Origin origin) {
    shadow_set_words(out, undefined, 0);
    *(Half *)out->origin = (Half){origin.raw, origin.raw};
}

/* Makes `out` the 1, 2, 4, 8, 16 or 32 bytes of `in` that start at a slot aligned to their size. */
ALWAYS_INLINE void shadow_copy(Shadow *out, const Shadow *in, UInt slot, UInt bytes) {
    const UInt *from = &in->undefined.u32[slot];
    if (bytes <= 4) {
        shadow_set_scalar(out, *from & low_bits(8 * bytes), in->origin[slot]);
    } else if (bytes == 8) {
        shadow_set_words(out, *(const ULong *)from, 0);
        __builtin_memcpy(out->origin, in->origin + slot, 2 * sizeof(Origin));
    } else if (bytes == 16) {
        shadow_set_words(out, ((const ULong *)from)[0], ((const ULong *)from)[1]);
        __builtin_memcpy(out->origin, in->origin + slot, 4 * sizeof(Origin));
    } else {
        *out = *in;
    }
}

/* Makes the low `bits` bits undefined, and the others defined. */
void shadow_fill(Shadow *out, UInt bits, Origin origin);

/* The origin of something computed from one undefined bit of a value. */
ALWAYS_INLINE Origin blame_bit(const Shadow *in, UInt bit) {
    Origin slot = in->origin[bit / SLOT_BITS];
    if (origin_grain(slot) == GRAIN_WHOLE)
        return slot;
    if (origin_grain(slot) == GRAIN_EXACT)
        return origin_with_grain(origin_moved(slot, bit % SLOT_BITS), GRAIN_WHOLE);
    return origin_of_bit(slot, bit % SLOT_BITS);
}

/* The same for the lowest of `reach`, whose bit 0 is bit `base` of the value. */
ALWAYS_INLINE Origin blame(const Shadow *in, UInt base, ULong reach) {
    return blame_bit(in, base + __builtin_ctzll(reach));
}

/* Whether `reach` is a better cause to report than `other`. An unwritten member starts at bit 0 of the word that it
   was loaded into, whereas padding comes after defined bits. So the mask that starts lower wins, and then the
   larger. */
ALWAYS_INLINE Bool is_likelier_cause(ULong reach, ULong other) {
    ULong start = lowest_bit(reach) - 1;
    ULong other_start = lowest_bit(other) - 1;
    return start < other_start || (start == other_start && reach > other);
}

/* Chooses between operands 0 and 1. */
ALWAYS_INLINE Origin blame_either(const Step *step, UInt base, ULong reach_0, ULong reach_1) {
    return is_likelier_cause(reach_1, reach_0) ? blame(step->in[1], base, reach_1) : blame(step->in[0], base, reach_0);
}

/* The best cause found so far among several. */
typedef struct {
    ULong reach; /* 0 if there is none */
    Origin origin;
} OriginChoice;

void origin_choice_add_bits(OriginChoice *choice, const Shadow *in, UInt base, ULong reach);

/* Considers every undefined bit of the value. */
void origin_choice_add_value(OriginChoice *choice, const Shadow *in, UInt bytes);

/* The origin of a wholly undefined slot whose two halves were each computed from one place. */
ALWAYS_INLINE Origin origin_of_halves(Origin low, Origin high) {
    if (high.raw == low.raw)
        return low;
    if (high.raw == low.raw + 16)
        return origin_with_grain(low, GRAIN_HALVES);
    return origin_pack((const Origin[]){low, low, high, high}, SLOT_FULL);
}

/* Gives each undefined slot of `out` its origin, from those of its undefined bytes (see origin_of_byte). */
void shadow_pack_origins(Shadow *out, const Origin *bytes, UInt size);

ULong twin_bits_by_origin(const Step *step, UInt index, ULong both);

/* Among `both`, which are undefined in word `index` of operands 0 and 1, those that are the same bit of garbage in the
   two. Such a pair is equal for every filling or opposite for every filling, so the present values tell which. */
ALWAYS_INLINE ULong twin_bits(const Step *step, UInt index, ULong both) {
    if (!both || step->same_01)
        return both;
    UInt slot = 2 * index + ((UInt)both == 0);
    Origin a = step->in[0]->origin[slot];
    Origin b = step->in[1]->origin[slot];
    Bool may_be_twins = origin_grain(a) == GRAIN_EXACT && (a.raw ^ b.raw) << ORIGIN_NODE_BITS == 0;
    return may_be_twins || origin_is_mixed(a) || origin_is_mixed(b) ? twin_bits_by_origin(step, index, both) : 0;
}

#endif
