/* Operations whose result may depend on every bit of a lane, as in floating point: even 0 times garbage may be a NaN.
 */
#include "rules/kinds.h"
#include "rules/operand.h"

/* Returns the undefined bits of the operand to blame for a lane, which is put in *cause. */
ALWAYS_INLINE ULong float_cause(const Shadow *const *in, UInt count, UInt width, UInt lane, const Shadow **cause) {
    ULong reach = 0;
    for (UInt i = 0; i < count && reach != low_bits(width); i++) {
        ULong undefined = bits_lane(&in[i]->undefined, width, lane);
        if (undefined == low_bits(width) || (undefined && is_likelier_cause(undefined, reach))) {
            reach = undefined;
            *cause = in[i];
        }
    }
    return reach;
}

/* The result's lane must be defined beforehand. */
static void float_lane(Shadow *out, const Shadow *const *in, UInt count, UInt width, UInt lane) {
    const Shadow *cause = NULL;
    ULong reach = float_cause(in, count, width, lane, &cause);
    if (!reach)
        return;
    Origin origin = blame(cause, lane * width, reach);
    if (width == 64) {
        out->undefined.u64[lane] = ~0ULL;
        out->origin[2 * lane] = out->origin[2 * lane + 1] = origin;
    } else {
        out->undefined.u32[lane] = SLOT_FULL;
        out->origin[lane] = origin;
    }
}

ALWAYS_INLINE void float_scalar(Shadow *out, const Shadow *const *in, UInt count, UInt width) {
    const Shadow *cause = NULL;
    ULong reach = float_cause(in, count, width, 0, &cause);
    if (reach)
        shadow_set_scalar(out, low_bits(width), blame(cause, 0, reach));
    else
        shadow_clear(out);
}

/* Does 16 bytes at once if one operand is undefined in all of them, as it is inside an unwritten tensor. */
ALWAYS_INLINE Bool float_half_at_once(Shadow *out, const Shadow *const *in, UInt count, UInt width, UInt half) {
    for (UInt i = 0; i < count; i++) {
        const ULong *undefined = in[i]->undefined.u64 + 2 * half;
        if (!(undefined[0] | undefined[1]))
            continue;
        if ((undefined[0] & undefined[1]) != ~0ULL)
            return False;
        Half low = ((const Half *)in[i]->origin)[2 * half];
        Half high = ((const Half *)in[i]->origin)[2 * half + 1];
        /* Only a mixed origin has its top two bits set. */
        Half mixed = (low & low << 1) | (high & high << 1);
        if ((Long)(mixed[0] | mixed[1]) < 0)
            return False;
        ((Half *)&out->undefined)[half] = (Half){~0ULL, ~0ULL};
        ((Half *)out->origin)[2 * half] = (width == 64 ? (Half){low[0], low[0]} : low) | ORIGIN_GRAIN_MASK;
        ((Half *)out->origin)[2 * half + 1] = (width == 64 ? (Half){high[0], high[0]} : high) | ORIGIN_GRAIN_MASK;
        return True;
    }
    return True;
}

static void float_half_by_lanes(const Step *step, UInt half) {
    UInt width = step->rule->lane_bits;
    UInt count = step->rule->variant;
    for (UInt lane = 0; lane < 128 / width; lane++)
        float_lane(step->out, step->in + step->n_operands - count, count, width, half * 128 / width + lane);
}

ALWAYS_INLINE void float_lanes(const Step *step, UInt width, UInt count) {
    const Shadow *const *in = step->in + step->n_operands - count;
    Shadow *out = step->out;
    UInt bytes = step->out_bytes;
    if (bytes <= 8) {
        float_scalar(out, in, count, width);
        return;
    }
    shadow_clear(out);
    if (!float_half_at_once(out, in, count, width, 0))
        float_half_by_lanes(step, 0);
    if (bytes == 32 && !float_half_at_once(out, in, count, width, 1))
        float_half_by_lanes(step, 1);
}

/* The same for all 32 bytes of two operands' 32-bit lanes, which most tensors have. */
ALWAYS_INLINE Bool float_vector_at_once(const Step *step) {
    const Shadow *const *in = step->in + step->n_operands - 2;
    const ULong *first = in[0]->undefined.u64;
    const Shadow *cause = in[(first[0] | first[1] | first[2] | first[3]) == 0];
    const ULong *undefined = cause->undefined.u64;
    const Half *from = (const Half *)cause->origin;
    /* The lanes nearly always have one node, so it is enough to test all their origins together. */
    Half all = from[0] | from[1] | from[2] | from[3];
    if ((undefined[0] & undefined[1] & undefined[2] & undefined[3]) != ~0ULL ||
        origin_is_mixed((Origin){all[0] | all[1]}))
        return False;
    Half *to = (Half *)step->out->origin;
    ((Half *)&step->out->undefined)[0] = ((Half *)&step->out->undefined)[1] = (Half){~0ULL, ~0ULL};
#pragma GCC unroll 4
    for (UInt i = 0; i < VALUE_MAX_SLOTS / 2; i++)
        to[i] = from[i] | ORIGIN_GRAIN_MASK;
    return True;
}

static __attribute__((noinline)) void float_in_parts(const Step *step) {
    UInt count = step->rule->variant;
    if (step->rule->lane_bits == 32 && count == 2)
        float_lanes(step, 32, 2);
    else if (step->rule->lane_bits == 32)
        float_lanes(step, 32, count);
    else
        float_lanes(step, 64, count);
}

void rule_float(const Step *step) {
    if (step->out_bytes != VALUE_MAX_BYTES || step->rule->lane_bits != 32 || step->rule->variant != 2 ||
        !float_vector_at_once(step))
        float_in_parts(step);
}

ALWAYS_INLINE void float_low_lane(const Step *step, UInt width) {
    const Shadow *cause = NULL;
    const Shadow *first = step->in[0];
    ULong reach =
        step->n_operands == 2 ? float_cause(step->in, 2, width, 0, &cause) : float_cause(step->in, 1, width, 0, &cause);
    Half *origins = (Half *)step->out->origin;
    shadow_set_words(step->out, first->undefined.u64[0] | (reach ? low_bits(width) : 0), first->undefined.u64[1]);
    ULong low = reach ? blame(cause, 0, reach).raw : 0;
    origins[0] = (Half){low, width == 64 ? low : first->origin[1].raw};
    origins[1] = ((const Half *)first->origin)[1];
}

void rule_float_low_lane(const Step *step) {
    if (step->rule->lane_bits == 32)
        float_low_lane(step, 32);
    else
        float_low_lane(step, 64);
}

/* People mask garbage by multiplying it with zero, and are surprised by the finding. Note it, so that it can say why.
 */
ALWAYS_INLINE void note_zero_factors(const Step *step, UInt first, UInt width, UInt n_lanes) {
    for (UInt zero = first; zero <= first + 1; zero++) {
        const Shadow *garbage = step->in[zero == first ? first + 1 : first];
        for (UInt lane = 0; lane < n_lanes; lane++) {
            if (LIKELY(bits_lane(step->value[zero], width, lane) & low_bits(width - 1)) ||
                bits_lane(&step->in[zero]->undefined, width, lane) != 0)
                continue;
            ULong reach = bits_lane(&garbage->undefined, width, lane);
            Origin *origin = &step->out->origin[lane * width / SLOT_BITS];
            if (reach != 0 && origin->raw == blame(garbage, lane * width, reach).raw)
                origin[0] = origin[width == 64] = origin_times_zero(*origin);
        }
    }
}

/* Whether an operand has a defined 32-bit word that is zero but for its top bit, as each zero float has. */
ALWAYS_INLINE Bool may_have_zero(const Step *step, UInt operand) {
    typedef UInt Words __attribute__((vector_size(16)));
    const Words *value = (const Words *)step->value[operand];
    const Words *undefined = (const Words *)&step->in[operand]->undefined;
    Half zeros = (Half)((value[0] << 1 | undefined[0]) == 0);
    if (step->out_bytes == VALUE_MAX_BYTES)
        zeros |= (Half)((value[1] << 1 | undefined[1]) == 0);
    return (zeros[0] | zeros[1]) != 0;
}

static __attribute__((noinline)) void note_zero_lanes(const Step *step) {
    if (step->rule->lane_bits == 32)
        note_zero_factors(step, 1, 32, step->out_bytes / 4);
    else
        note_zero_factors(step, 1, 64, step->out_bytes / 8);
}

void rule_float_product(const Step *step) {
    rule_float(step);
    if (step->out_bytes < 16 || may_have_zero(step, 1) || may_have_zero(step, 2))
        note_zero_lanes(step);
}

void rule_float_low_product(const Step *step) {
    rule_float_low_lane(step);
    note_zero_factors(step, 0, step->rule->lane_bits, 1);
}

void rule_convert(const Step *step) {
    UInt last = step->n_operands - 1;
    ULong undefined = operand_undefined(step, last);
    if (undefined)
        shadow_set_scalar(step->out, low_bits(8 * step->out_bytes), blame(step->in[last], 0, undefined));
    else
        shadow_clear(step->out);
}

void rule_float_compare(const Step *step) {
    ULong a = step->in[0]->undefined.u64[0];
    ULong b = step->in[1]->undefined.u64[0];
    if (a | b)
        shadow_set_scalar(step->out, Ircr_UN, blame_either(step, 0, a, b));
    else
        shadow_clear(step->out);
}

void rule_opaque(const Step *step) {
    OriginChoice choice = {0};
    for (UInt i = 0; i < step->n_operands; i++)
        origin_choice_add_value(&choice, step->in[i], step->in_bytes[i]);
    UInt bits = step->rule->lane_bits ? step->rule->lane_bits : 8U * step->out_bytes;
    shadow_fill(step->out, choice.reach ? bits : 0, choice.origin);
}

void rule_defined(const Step *step) {
    shadow_clear(step->out);
}
