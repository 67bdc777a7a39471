/* The rules for sums and products of integers. An undefined bit spreads as far as a carry could take it. */
#include "rules/kinds.h"
#include "rules/lanes.h"

ALWAYS_INLINE Outcome add(Partial a, Partial b, UInt width, UInt variant) {
    (void)width, (void)variant;
    return outcome_of_both(sum_undefined(a, b), a, b);
}

ALWAYS_INLINE void add_width(const Step *step, UInt width) {
    if (step->out_bytes != width / 8) {
        lanes_run_vector(step, width, add, LANES_CARRY);
        return;
    }
    /* Compilers pack fields with additions that cannot carry, and those only move bits. */
    Partial a = operand_lane(step, 0, width, 0);
    Partial b = operand_lane(step, 1, width, 0);
    if (!(a.undefined | b.undefined))
        shadow_clear(step->out);
    else if (!(word_max(a) & word_max(b)))
        rule_or(step);
    else
        lanes_run_scalar(step, width, add, LANES_CARRY);
}

void rule_add(const Step *step) {
    FOR_LANE_WIDTH(step, add_width);
}

ALWAYS_INLINE Outcome subtract(Partial a, Partial b, UInt width, UInt variant) {
    (void)width, (void)variant;
    return outcome_of_both(difference_undefined(a, b), a, b);
}

void rule_subtract(const Step *step) {
    lanes_run(step, subtract, LANES_CARRY | LANES_CANCEL);
}

ALWAYS_INLINE Outcome multiply(Partial a, Partial b, UInt width, UInt variant) {
    (void)variant;
    return word_product(a, b, width);
}

void rule_multiply(const Step *step) {
    lanes_run(step, multiply, LANES_PLAIN);
}

/* A signed product lies between the least and the greatest of the four products of the factors' bounds. */
static ULong signed_high_undefined(Partial a, Partial b, UInt width) {
    Long a_bounds[2] = {word_signed_min(a, width), word_signed_max(a, width)};
    Long b_bounds[2] = {word_signed_min(b, width), word_signed_max(b, width)};
    ULong first = (__int128_t)a_bounds[0] * b_bounds[0] >> width;
    ULong undefined = 0;
    for (UInt i = 1; i < 4; i++)
        undefined |= range_undefined(first, (__int128_t)a_bounds[i / 2] * b_bounds[i % 2] >> width);
    return undefined;
}

ALWAYS_INLINE Outcome multiply_high(Partial a, Partial b, UInt width, UInt variant) {
    if (!product_is_undefined(a, b))
        return OUTCOME_DEFINED;
    if (variant == SIGNED && ((word_max(a) | word_max(b)) & sign_bit(width)))
        return outcome_of_both(signed_high_undefined(a, b, width), a, b);
    ULong least = (__uint128_t)a.min * b.min >> width;
    ULong greatest = (__uint128_t)word_max(a) * word_max(b) >> width;
    return outcome_of_both(range_undefined(least, greatest), a, b);
}

void rule_multiply_high(const Step *step) {
    lanes_run(step, multiply_high, LANES_PLAIN);
}

void rule_multiply_wide(const Step *step) {
    UInt width = step->rule->lane_bits;
    Partial a = operand_word(step, 0);
    Partial b = operand_word(step, 1);
    Shadow *out = step->out;
    if (!product_is_undefined(a, b)) {
        shadow_clear(out);
        return;
    }
    Outcome low = word_product(a, b, width);
    ULong high = multiply_high(a, b, width, step->rule->variant).undefined & low_bits(width);
    Origin origin = blame_either(step, 0, low.reach[0], low.reach[1]);
    if (width < 64) {
        shadow_set_scalar(out, low.undefined | high << width, origin);
        return;
    }
    shadow_set_words(out, low.undefined, high);
    out->origin[0] = out->origin[1] = out->origin[2] = out->origin[3] = origin;
}

/* Saturation keeps the order, so the result lies between those for the operands' bounds. */
ALWAYS_INLINE Outcome saturate(Partial a, Partial b, UInt width, UInt variant) {
    Bool is_signed = variant & SIGNED;
    Long floor = is_signed ? -(Long)sign_bit(width) : 0;
    Long ceiling = floor + (Long)low_bits(width);
    Long a_min = is_signed ? word_signed_min(a, width) : (Long)a.min;
    Long a_max = is_signed ? word_signed_max(a, width) : (Long)word_max(a);
    Long b_min = is_signed ? word_signed_min(b, width) : (Long)b.min;
    Long b_max = is_signed ? word_signed_max(b, width) : (Long)word_max(b);
    Long low = variant & SUBTRACT ? a_min - b_max : a_min + b_min;
    Long high = variant & SUBTRACT ? a_max - b_min : a_max + b_max;
    if (low >= floor && high <= ceiling)
        return outcome_of_both(variant & SUBTRACT ? difference_undefined(a, b) : sum_undefined(a, b), a, b);
    return outcome_of_both(range_undefined(clamp(low, floor, ceiling), clamp(high, floor, ceiling)), a, b);
}

void rule_saturate(const Step *step) {
    if (step->rule->lane_bits == 8)
        lanes_run_vector(step, 8, saturate, LANES_PLAIN);
    else
        lanes_run_vector(step, 16, saturate, LANES_PLAIN);
}

ALWAYS_INLINE Outcome average(Partial a, Partial b, UInt width, UInt variant) {
    (void)width, (void)variant;
    ULong carries = (a.min + b.min + 1) ^ (word_max(a) + word_max(b) + 1);
    return outcome_of_both((carries | a.undefined | b.undefined) >> 1, a, b);
}

void rule_average(const Step *step) {
    if (step->rule->lane_bits == 8)
        lanes_run_vector(step, 8, average, LANES_PLAIN);
    else
        lanes_run_vector(step, 16, average, LANES_PLAIN);
}

ALWAYS_INLINE Outcome dot_product(Partial a, Partial b, UInt width, UInt variant) {
    (void)variant;
    Outcome outcome = OUTCOME_DEFINED;
    for (UInt shift = 0; shift < width; shift += width / 2) {
        Partial half_a = word_masked(a, low_bits(width / 2) << shift);
        Partial half_b = word_masked(b, low_bits(width / 2) << shift);
        if (product_is_undefined(half_a, half_b)) {
            outcome.undefined = ~0ULL;
            outcome.reach[0] |= half_a.undefined;
            outcome.reach[1] |= half_b.undefined;
        }
    }
    return outcome;
}

void rule_dot_product(const Step *step) {
    if (step->rule->lane_bits == 16)
        lanes_run_vector(step, 16, dot_product, LANES_PAIRS);
    else
        lanes_run_vector(step, 32, dot_product, LANES_PAIRS);
}
