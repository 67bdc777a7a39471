/* The rules for comparisons of integers, minima, maxima and counts of zeros. The defined bits may decide the result. */
#include "rules/kinds.h"
#include "rules/lanes.h"

ALWAYS_INLINE Outcome equal(Partial a, Partial b, UInt width, UInt variant) {
    (void)width, (void)variant;
    return word_equal(a, b);
}

void rule_equal(const Step *step) {
    lanes_run(step, equal, LANES_CANCEL | LANES_TRUTH);
}

ALWAYS_INLINE Outcome less(Partial a, Partial b, UInt width, UInt variant) {
    if (variant & SIGNED)
        return word_less(word_biased(a, width), word_biased(b, width), (variant & OR_EQUAL) != 0);
    return word_less(a, b, (variant & OR_EQUAL) != 0);
}

void rule_less(const Step *step) {
    lanes_run(step, less, LANES_CANCEL | LANES_TRUTH);
}

ALWAYS_INLINE Outcome extreme(Partial a, Partial b, UInt width, UInt variant) {
    /* Flipping the same bits of both turns each variant into an unsigned minimum. */
    ULong flips = (variant & SIGNED ? sign_bit(width) : 0) ^ (variant & MAXIMUM ? low_bits(width) : 0);
    a = word_flipped(a, flips);
    b = word_flipped(b, flips);
    if (word_max(a) <= b.min)
        return (Outcome){a.undefined, {a.undefined, 0}};
    if (word_max(b) <= a.min)
        return (Outcome){b.undefined, {0, b.undefined}};
    ULong in_range = range_undefined(VG_MIN(a.min, b.min), VG_MIN(word_max(a), word_max(b)));
    return outcome_of_both((a.undefined | b.undefined | (a.min ^ b.min)) & in_range, a, b);
}

void rule_extreme(const Step *step) {
    lanes_run(step, extreme, LANES_PLAIN);
}

/* The count ends at the first defined one, or at any undefined bit before it. */
static void count_zeros(const Step *step, ULong reach, UInt least, UInt greatest) {
    if (reach)
        shadow_set_scalar(step->out, range_undefined(least, greatest), blame(step->in[0], 0, reach));
    else
        shadow_clear(step->out);
}

static UInt leading_zeros(ULong bits, UInt width) {
    return bits ? __builtin_clzll(bits) - (64 - width) : width;
}

static UInt trailing_zeros(ULong bits, UInt width) {
    return bits ? (UInt)__builtin_ctzll(bits) : width;
}

void rule_leading_zeros(const Step *step) {
    UInt width = step->rule->lane_bits;
    Partial a = operand_word(step, 0);
    count_zeros(step, a.undefined & ~smear_down(a.min), leading_zeros(word_max(a), width), leading_zeros(a.min, width));
}

void rule_trailing_zeros(const Step *step) {
    UInt width = step->rule->lane_bits;
    Partial a = operand_word(step, 0);
    count_zeros(step, a.undefined & ~smear_up(a.min), trailing_zeros(word_max(a), width), trailing_zeros(a.min, width));
}
