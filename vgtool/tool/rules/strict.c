/* --strict=yes: gives up the precision that the rules have over Memcheck's, so that whatever Memcheck reports is
   reported here too.

   A strict step runs its usual rule, and then makes more bits undefined. So it is sound if the usual rule is. The test
   of the rules compares the result with Memcheck's, bit by bit. */
#include "rules/kinds.h"
#include "rules/operand.h"
#include "pub_tool_libcassert.h"

Bool rules_are_strict;

/* Makes `count` bits of the result undefined, from bit `first` on. A slot that changes gets `origin`. */
static void spoil(Shadow *out, UInt first, UInt count, Origin origin) {
    for (UInt bit = first; bit < first + count;) {
        UInt slot = bit / SLOT_BITS;
        UInt in_slot = VG_MIN(first + count - bit, SLOT_BITS - bit % SLOT_BITS);
        UInt bits = low_bits(in_slot) << bit % SLOT_BITS;
        if (bits & ~out->undefined.u32[slot])
            out->origin[slot] = origin;
        out->undefined.u32[slot] |= bits;
        bit += in_slot;
    }
}

static void spoil_result(const Step *step, Origin origin) {
    spoil(step->out, 0, step->is_truth ? 1 : 8U * step->out_bytes, origin);
}

/* Any undefined bit in the operands of the set spoils the whole result. */
static void spread_from_operands(const Step *step, UInt operands) {
    OriginChoice choice = {0};
    for (UInt i = 0; i < step->n_operands; i++)
        if (operands >> i & 1)
            origin_choice_add_value(&choice, step->in[i], step->in_bytes[i]);
    if (choice.reach)
        spoil_result(step, choice.origin);
}

static void spread_to_all(const Step *step) {
    spread_from_operands(step, ~0U);
}

static void spread_from_first(const Step *step) {
    spread_from_operands(step, 1);
}

static void spread_from_second(const Step *step) {
    spread_from_operands(step, 2);
}

static void spread_within_result(const Step *step) {
    if (step->out->undefined.u64[0])
        spoil_result(step, blame(step->out, 0, step->out->undefined.u64[0]));
}

static Bool is_scalar(const Step *step) {
    return 8 * step->in_bytes[0] == step->rule->lane_bits;
}

/* An undefined bit spoils its lane of the result. */
static void spread_to_lanes(const Step *step) {
    UInt width = step->rule->lane_bits;
    if (is_scalar(step)) {
        spread_to_all(step);
        return;
    }
    for (UInt lane = 0; lane < 8U * step->out_bytes / width; lane++) {
        ULong a = bits_lane(&step->in[0]->undefined, width, lane);
        ULong b = bits_lane(&step->in[1]->undefined, width, lane);
        if (a | b)
            spoil(step->out, lane * width, width, blame_either(step, lane * width, a, b));
    }
}

/* In a scalar, an undefined bit spoils all that a carry could reach. */
static void spread_upward(const Step *step) {
    if (!is_scalar(step)) {
        spread_to_lanes(step);
        return;
    }
    ULong a = operand_undefined(step, 0);
    ULong b = operand_undefined(step, 1);
    if (a | b) {
        UInt lowest = __builtin_ctzll(a | b);
        spoil(step->out, lowest, step->rule->lane_bits - lowest, blame_either(step, 0, a, b));
    }
}

/* Memcheck too is exact for wide scalar sums and tests of equality, which compilers use on partly written words. */
static void spread_in_sum(const Step *step) {
    if (!is_scalar(step) || step->rule->lane_bits < 32)
        spread_upward(step);
}

static void spread_in_equality(const Step *step) {
    if (!is_scalar(step) || step->rule->lane_bits < 16)
        spread_to_lanes(step);
}

static void spread_from_indices(const Step *step) {
    UInt width = step->rule->lane_bits;
    for (UInt lane = 0; lane < 8U * step->out_bytes / width; lane++) {
        ULong undefined = bits_lane(&step->in[1]->undefined, width, lane);
        if (undefined)
            spoil(step->out, lane * width, width, blame(step->in[1], lane * width, undefined));
    }
}

/* Operand 1 gives the lower half of the result's lanes, and operand 0 the upper. */
static void spread_to_narrowed_lanes(const Step *step) {
    UInt width = step->rule->lane_bits;
    UInt lanes = 8U * step->in_bytes[0] / width;
    tl_assert(lanes != 0);
    for (UInt to = 0; to < 2 * lanes; to++) {
        const Shadow *in = step->in[to < lanes];
        ULong undefined = bits_lane(&in->undefined, width, to % lanes);
        if (undefined)
            spoil(step->out, to * width / 2, width / 2, blame(in, to % lanes * width, undefined));
    }
}

/* A kind of rule that has no row here is no more exact than Memcheck's. */
static const struct {
    RuleKind *kind, *spread;
} rows[] = {
    {rule_add, spread_in_sum},
    {rule_subtract, spread_upward},
    {rule_multiply, spread_upward},
    {rule_multiply_high, spread_to_lanes},
    {rule_multiply_wide, spread_to_all},
    {rule_saturate, spread_to_lanes},
    {rule_average, spread_to_lanes},
    {rule_dot_product, spread_to_lanes},
    {rule_equal, spread_in_equality},
    {rule_less, spread_to_lanes},
    {rule_extreme, spread_to_lanes},
    {rule_leading_zeros, spread_within_result},
    {rule_trailing_zeros, spread_within_result},
    {rule_shift_left, spread_from_second},
    {rule_shift_right, spread_from_second},
    {rule_shift_right_signed, spread_from_second},
    {rule_narrow, spread_to_narrowed_lanes},
    {rule_permute, spread_from_indices},
    {rule_choice, spread_from_first},
    {rule_float_compare, spread_to_all},
    {rule_float_sign, spread_to_all},
};

static void run_operation(const Step *step) {
    step->rule->run(step);
    for (UInt i = 0; i < sizeof rows / sizeof *rows; i++)
        if (rows[i].kind == step->rule->run)
            rows[i].spread(step);
}

static void run_pure_helper(const Step *step) {
    step->rule->run(step);
    spread_from_operands(step, ~(UInt)step->unchecked);
}

void rule_make_strict(Step *step, IRType result, const IRCallee *helper) {
    tl_assert(rules_are_strict && step->rule != NULL);
    step->run = helper != NULL ? run_pure_helper : run_operation;
    step->is_truth = result == Ity_I1;
    step->unchecked = helper != NULL ? helper->mcx_mask : 0;
    step->same_01 = False;
}
