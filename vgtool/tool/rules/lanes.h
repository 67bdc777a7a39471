/* Runs a rule that is written for two integers on scalar operands, or on each pair of lanes of two vectors. It is
   all inlined, so that each rule gets a loop of its own for each width. */
#ifndef UNDEFGRIND_RULES_LANES_H
#define UNDEFGRIND_RULES_LANES_H

#include "rules/operand.h"

/* Called only if an operand has an undefined bit. Bits of the result past `width` are dropped. */
typedef Outcome LaneRule(Partial a, Partial b, UInt width, UInt variant);

typedef enum {
    LANES_PLAIN = 0,
    LANES_CANCEL = 1, /* the result stays the same if a bit is cleared in both operands, where they are equal */
    LANES_CARRY = 2,  /* undefined bits stay so, and spread only upward */
    LANES_TRUTH = 4,  /* a scalar result is one bit */
    LANES_PAIRS = 8,  /* a lane of an operand holds two elements */
} LaneTraits;

/* Gives origins to word `index` of the result, which has an undefined bit. */
void lanes_blame(const Step *step, UInt index, UInt width, LaneTraits traits, const Outcome *outcome);

ALWAYS_INLINE void lanes_read(const Step *step, UInt bytes, UInt index, LaneTraits traits, Partial *a, Partial *b) {
    ULong value_a = bits_word(step->value[0], bytes, index);
    ULong value_b = bits_word(step->value[1], bytes, index);
    *a = word_of(value_a, bits_word(&step->in[0]->undefined, bytes, index));
    *b = word_of(value_b, bits_word(&step->in[1]->undefined, bytes, index));
    if (traits & LANES_CANCEL) {
        ULong equal = twin_bits(step, index, a->undefined & b->undefined & ~(value_a ^ value_b));
        a->undefined &= ~equal;
        b->undefined &= ~equal;
    }
}

ALWAYS_INLINE void lanes_run_scalar(const Step *step, UInt width, LaneRule *rule, LaneTraits traits) {
    Partial a, b;
    lanes_read(step, width / 8, 0, traits, &a, &b);
    Outcome outcome = a.undefined | b.undefined ? rule(a, b, width, step->rule->variant) : OUTCOME_DEFINED;
    outcome.undefined &= traits & LANES_TRUTH ? 1 : low_bits(width);
    if (!outcome.undefined) {
        shadow_clear(step->out);
        return;
    }
    shadow_set_scalar(step->out, outcome.undefined, blame_either(step, 0, outcome.reach[0], outcome.reach[1]));
    if (width == 64 && (traits & LANES_CARRY) && (outcome.reach[0] | outcome.reach[1]) >> SLOT_BITS)
        step->out->origin[1] = blame_either(step, SLOT_BITS, outcome.reach[0] >> 32, outcome.reach[1] >> 32);
}

/* The origin of lanes that were each computed from the same lane of a wholly undefined slot, which is not mixed. */
ALWAYS_INLINE Origin lanes_origin(Origin slot, UInt width) {
    Grain grain = width == 8 ? GRAIN_BYTES : width == 16 ? GRAIN_HALVES : GRAIN_WHOLE;
    return origin_grain(slot) < grain ? origin_with_grain(slot, grain) : slot;
}

/* The same for word `index` of the result. Returns False if the operand's word is not like that. */
ALWAYS_INLINE Bool lanes_blame_whole_word(const Step *step, UInt index, UInt width, UInt operand, ULong reach) {
    const Origin *from = step->in[operand]->origin + 2 * index;
    if (reach != ~0ULL || origin_is_mixed(from[0]) || origin_is_mixed(from[1]))
        return False;
    ((Half *)step->out->origin)[index] =
        (Half){lanes_origin(from[0], width).raw, lanes_origin(from[width < 64], width).raw};
    return True;
}

ALWAYS_INLINE void lanes_run_vector(const Step *step, UInt width, LaneRule *rule, LaneTraits traits) {
    shadow_clear(step->out);
    for (UInt index = 0; index < step->out_bytes / 8U; index++) {
        Partial a, b;
        lanes_read(step, 8, index, traits, &a, &b);
        if (!(a.undefined | b.undefined))
            continue;
        Outcome all = OUTCOME_DEFINED;
        if ((a.undefined & b.undefined) == ~0ULL ||
            ((traits & LANES_CARRY) && VG_MAX(a.undefined, b.undefined) == ~0ULL)) {
            all = outcome_of_both(~0ULL, a, b);
        } else {
            for (UInt shift = 0; shift < 64; shift += width) {
                Partial lane_a = word_field(a, shift, width);
                Partial lane_b = word_field(b, shift, width);
                if (!(lane_a.undefined | lane_b.undefined))
                    continue;
                Outcome lane = rule(lane_a, lane_b, width, step->rule->variant);
                all.undefined |= (lane.undefined & low_bits(width)) << shift;
                /* An element is best named by its start. */
                all.reach[0] |= (lane.reach[0] && !(traits & LANES_PAIRS) ? lane_a.undefined : lane.reach[0]) << shift;
                all.reach[1] |= (lane.reach[1] && !(traits & LANES_PAIRS) ? lane_b.undefined : lane.reach[1]) << shift;
            }
        }
        step->out->undefined.u64[index] = all.undefined;
        if (all.undefined && !lanes_blame_whole_word(step, index, width, 0, all.reach[0]) &&
            !lanes_blame_whole_word(step, index, width, 1, all.reach[1]))
            lanes_blame(step, index, width, traits, &all);
    }
}

ALWAYS_INLINE void lanes_run_width(const Step *step, UInt width, LaneRule *rule, LaneTraits traits) {
    if (step->in_bytes[0] == width / 8)
        lanes_run_scalar(step, width, rule, traits);
    else
        lanes_run_vector(step, width, rule, traits);
}

ALWAYS_INLINE void lanes_run(const Step *step, LaneRule *rule, LaneTraits traits) {
    FOR_LANE_WIDTH(step, lanes_run_width, rule, traits);
}

#endif
