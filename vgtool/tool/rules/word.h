/* Arithmetic on integers of up to 64 bits of which some bits are undefined. Each function works out which bits of a
   result can vary. None reads what an undefined bit happens to be. */
#ifndef UNDEFGRIND_RULES_WORD_H
#define UNDEFGRIND_RULES_WORD_H

#include "pub_tool_basics.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct {
    ULong min; /* the value with every undefined bit 0 */
    ULong undefined;
} Partial;

/* What an operation on two words gives. If the result has an undefined bit, so has one of `reach`. */
typedef struct {
    ULong undefined;
    ULong reach[2]; /* each operand's undefined bits that can change the result */
} Outcome;

#define OUTCOME_DEFINED ((Outcome){0, {0, 0}})

/* For 1 to 64 bits. */
static inline ULong low_bits(UInt count) {
    return ~0ULL >> (64 - count);
}

static inline ULong sign_bit(UInt width) {
    return 1ULL << (width - 1);
}

static inline ULong lowest_bit(ULong bits) {
    return bits & -bits;
}

/* The highest bit that is set, and all below it. */
static inline ULong smear_down(ULong bits) {
    return bits ? ~0ULL >> __builtin_clzll(bits) : 0;
}

static inline ULong smear_up(ULong bits) {
    return bits | -bits;
}

static inline Long clamp(Long value, Long floor, Long ceiling) {
    return value < floor ? floor : value > ceiling ? ceiling : value;
}

static inline Partial word_of(ULong value, ULong undefined) {
    return (Partial){value & ~undefined, undefined};
}

static inline ULong word_max(Partial word) {
    return word.min | word.undefined;
}

static inline Partial word_masked(Partial word, ULong mask) {
    return (Partial){word.min & mask, word.undefined & mask};
}

static inline Partial word_field(Partial word, UInt shift, UInt width) {
    return word_masked((Partial){word.min >> shift, word.undefined >> shift}, low_bits(width));
}

static inline Partial word_flipped(Partial word, ULong bits) {
    return word_of(word.min ^ bits, word.undefined);
}

/* Maps the signed order onto the unsigned one. */
static inline Partial word_biased(Partial word, UInt width) {
    return word_flipped(word, sign_bit(width));
}

static inline Long word_signed_min(Partial word, UInt width) {
    return (Long)(word_biased(word, width).min - sign_bit(width));
}

static inline Long word_signed_max(Partial word, UInt width) {
    return (Long)(word_max(word_biased(word, width)) - sign_bit(width));
}

/* The bits that may differ among the numbers from `low` to `high`, signed or not. */
static inline ULong range_undefined(ULong low, ULong high) {
    return smear_down(low ^ high);
}

/* A bit of a sum varies just if an operand's does, or the carry into it differs between the least and greatest sums. */
static inline ULong sum_undefined(Partial a, Partial b) {
    return ((a.min + b.min) ^ (word_max(a) + word_max(b))) | a.undefined | b.undefined;
}

static inline ULong difference_undefined(Partial a, Partial b) {
    return ((a.min - word_max(b)) ^ (word_max(a) - b.min)) | a.undefined | b.undefined;
}

/* An outcome that every undefined bit of both operands reaches. */
static inline Outcome outcome_of_both(ULong undefined, Partial a, Partial b) {
    return (Outcome){undefined, {a.undefined, b.undefined}};
}

/* Leaves out what looks like the padding between a small member and an undefined one of 4 bytes. */
static inline ULong without_padding(ULong undefined) {
    Bool padded = undefined == ~0xFFULL || undefined == ~0xFFFFULL || undefined == ~0xFFFFFFULL;
    return padded ? ~0xFFFFFFFFULL : undefined;
}

/* The comparisons give all ones for an undefined answer. */
static inline Outcome word_equal(Partial a, Partial b) {
    ULong undefined = a.undefined | b.undefined;
    if (!undefined || ((a.min ^ b.min) & ~undefined))
        return OUTCOME_DEFINED;
    return (Outcome){~0ULL, {without_padding(a.undefined), without_padding(b.undefined)}};
}

/* Unsigned a < b, with `tie` as the answer for a == b. The highest defined bit in which they differ gives an answer,
   and only an undefined bit above it can overturn that. */
static inline Outcome word_less(Partial a, Partial b, Bool tie) {
    ULong decided = smear_down((a.min ^ b.min) & ~(a.undefined | b.undefined));
    if (decided)
        tie = (b.min & (decided ^ decided >> 1)) != 0;
    ULong overturning = (tie ? word_max(a) & ~b.min : word_max(b) & ~a.min) & ~decided;
    if (!overturning)
        return OUTCOME_DEFINED;
    return (Outcome){~0ULL, {a.undefined & smear_up(overturning), b.undefined & smear_up(overturning)}};
}

/* The low `width` bits of a product. A defined zero, and each trailing zero, hides garbage in the other factor. */
static inline Outcome word_product(Partial a, Partial b, UInt width) {
    ULong mask = low_bits(width);
    ULong from_a = smear_up(lowest_bit(a.undefined) * lowest_bit(word_max(b))) & mask;
    ULong from_b = smear_up(lowest_bit(b.undefined) * lowest_bit(word_max(a))) & mask;
    ULong greatest;
    if (!__builtin_mul_overflow(word_max(a), word_max(b), &greatest))
        mask &= range_undefined(a.min * b.min, greatest);
    return (Outcome){(from_a | from_b) & mask,
                     {from_a >= from_b ? a.undefined : 0, from_b >= from_a ? b.undefined : 0}};
}

/* Whether the whole product varies. */
static inline Bool product_is_undefined(Partial a, Partial b) {
    return (a.undefined | b.undefined) && word_max(a) && word_max(b);
}

#endif
