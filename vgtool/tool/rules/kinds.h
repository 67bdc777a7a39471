/* Declares the rules that the tables choose from, and says what a row's `lane_bits` and `variant` mean to each. */
#ifndef UNDEFGRIND_RULES_KINDS_H
#define UNDEFGRIND_RULES_KINDS_H

#include "rules/rules.h"

typedef void RuleKind(const Step *step);

/* Variants of the rules for integers. */
enum {
    UNSIGNED = 0,
    SIGNED = 1,
    OR_EQUAL = 2, /* for rule_less */
    MAXIMUM = 2,  /* for rule_extreme */
    SUBTRACT = 2, /* for rule_saturate */
};

/* bitwise.c */
RuleKind rule_and, rule_or, rule_xor, rule_choice;

/* arithmetic.c: integers, scalar or in lanes of lane_bits. */
RuleKind rule_add, rule_subtract, rule_multiply, rule_multiply_high, rule_multiply_wide, rule_saturate, rule_average;
RuleKind rule_dot_product; /* each lane is the sum of the products of its two halves */

/* compare.c: likewise. */
RuleKind rule_equal, rule_less, rule_extreme, rule_leading_zeros, rule_trailing_zeros;

/* shift.c: operand 1 is the count for all lanes. */
RuleKind rule_shift_left, rule_shift_right, rule_shift_right_signed;
RuleKind rule_sign_extend; /* from lane_bits */

/* move.c */
RuleKind rule_copy;        /* the operand's low bytes, with zeros above if the result is wider */
RuleKind rule_low_bits;    /* the operand's low lane_bits, with zeros above */
RuleKind rule_float_sign;  /* as rule_low_bits, for a negation or an absolute value */
RuleKind rule_extract;     /* from byte `variant` on */
RuleKind rule_concatenate; /* operand 0 is the most significant */
RuleKind rule_set_low;     /* operand 0, with operand 1 in its low bytes */

/* shuffle.c: operand 1 supplies the lower lanes. The variant is 1 for the high half, or for the odd lanes. */
RuleKind rule_interleave, rule_alternate_lanes;
RuleKind rule_permute; /* operand 1 holds the indices; with variant 1, an index's top bit gives zero */
RuleKind rule_sign_bits;
RuleKind rule_convert_lanes; /* from lanes of lane_bits in the last operand to lanes of `variant` bits */
RuleKind rule_narrow; /* signed lanes of lane_bits, saturated to half of that; the variant is the result's signedness */

/* opaque.c: any undefined bit spoils its whole lane. The variant counts the operands after any rounding mode. */
RuleKind rule_float;
RuleKind rule_float_low_lane; /* the other lanes are operand 0's */
/* The same two, for operations whose first operands after any rounding mode are multiplied. They read those values. */
RuleKind rule_float_product, rule_float_low_product;
RuleKind rule_convert, rule_float_compare;
RuleKind rule_opaque; /* one lane. If lane_bits is not 0, the result's higher bits are always 0. */
RuleKind rule_defined;

/* table.c */
extern const Rule rule_without_row;
Bool rule_has_row(IROp op);

#endif
