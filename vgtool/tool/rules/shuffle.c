/* The rules for operations that move data between the lanes of vectors, or change the lanes' width. */
#include "rules/kinds.h"
#include "rules/operand.h"

/* A result that is being put together from lanes of `bytes`. Those narrower than a slot keep their origins aside. */
typedef struct {
    Shadow *out;
    UInt bytes;
    Origin narrow[VALUE_MAX_BYTES];
} Assembly;

ALWAYS_INLINE UInt assembly_start(Assembly *assembly, const Step *step, UInt width) {
    assembly->out = step->out;
    assembly->bytes = width / 8;
    shadow_clear(step->out);
    return step->out_bytes >> __builtin_ctz(width / 8);
}

/* Copies a lane from byte `from` of `in`. */
ALWAYS_INLINE void assembly_copy(Assembly *assembly, UInt lane, const Shadow *in, UInt from) {
    UInt to = lane * assembly->bytes;
    for (UInt i = 0; i < assembly->bytes / 4; i++) {
        assembly->out->undefined.u32[to / 4 + i] = in->undefined.u32[from / 4 + i];
        assembly->out->origin[to / 4 + i] = in->origin[from / 4 + i];
    }
    for (UInt i = 0; i < assembly->bytes % 4; i++) {
        assembly->out->undefined.u8[to + i] = in->undefined.u8[from + i];
        if (in->undefined.u8[from + i])
            assembly->narrow[to + i] = origin_of_byte(in->origin[(from + i) / 4], (from + i) % 4);
    }
}

/* For a lane of up to 4 bytes. */
static void assembly_compute(Assembly *assembly, UInt lane, UInt undefined, Origin origin) {
    UInt to = lane * assembly->bytes;
    for (UInt i = 0; i < assembly->bytes; i++) {
        assembly->out->undefined.u8[to + i] = undefined >> 8 * i;
        assembly->narrow[to + i] = origin;
    }
    assembly->out->origin[to / 4] = origin;
}

ALWAYS_INLINE void assembly_finish(Assembly *assembly, UInt lanes) {
    if (assembly->bytes < 4)
        shadow_pack_origins(assembly->out, assembly->narrow, lanes * assembly->bytes);
}

ALWAYS_INLINE void interleave(const Step *step, UInt width) {
    Assembly assembly;
    UInt lanes = assembly_start(&assembly, step, width);
    UInt start = step->rule->variant * step->out_bytes / 2;
    for (UInt lane = 0; lane < lanes; lane++)
        assembly_copy(&assembly, lane, step->in[1 - lane % 2], start + lane / 2 * assembly.bytes);
    assembly_finish(&assembly, lanes);
}

void rule_interleave(const Step *step) {
    FOR_LANE_WIDTH(step, interleave);
}

void rule_alternate_lanes(const Step *step) {
    Assembly assembly;
    UInt lanes = assembly_start(&assembly, step, step->rule->lane_bits);
    for (UInt lane = 0; lane < lanes; lane++) {
        UInt from = (2 * lane + step->rule->variant) & (lanes - 1);
        assembly_copy(&assembly, lane, step->in[lane < lanes / 2], from * assembly.bytes);
    }
    assembly_finish(&assembly, lanes);
}

void rule_permute(const Step *step) {
    Assembly assembly;
    UInt width = step->rule->lane_bits;
    UInt lanes = assembly_start(&assembly, step, width);
    ULong gives_zero = step->rule->variant ? sign_bit(width) : 0;
    for (UInt lane = 0; lane < lanes; lane++) {
        Partial index = word_masked(operand_lane(step, 1, width, lane), gives_zero | (lanes - 1));
        if (index.min & gives_zero)
            continue;
        if (index.undefined)
            assembly_compute(&assembly, lane, SLOT_FULL, blame(step->in[1], lane * width, index.undefined));
        else
            assembly_copy(&assembly, lane, step->in[0], index.min * assembly.bytes);
    }
    assembly_finish(&assembly, lanes);
}

void rule_narrow(const Step *step) {
    Assembly assembly;
    UInt width = step->rule->lane_bits;
    UInt lanes = assembly_start(&assembly, step, width / 2);
    Long floor = step->rule->variant == SIGNED ? -(Long)sign_bit(width / 2) : 0;
    Long ceiling = floor + (Long)low_bits(width / 2);
    for (UInt lane = 0; lane < lanes; lane++) {
        UInt operand = lane < lanes / 2;
        UInt from = lane & (lanes / 2 - 1);
        Partial word = operand_lane(step, operand, width, from);
        Long low = word_signed_min(word, width);
        Long high = word_signed_max(word, width);
        if (low >= floor && high <= ceiling)
            assembly_copy(&assembly, lane, step->in[operand], from * width / 8);
        else if (word.undefined)
            assembly_compute(&assembly, lane, range_undefined(clamp(low, floor, ceiling), clamp(high, floor, ceiling)),
                             blame(step->in[operand], from * width, word.undefined));
    }
    assembly_finish(&assembly, lanes);
}

void rule_convert_lanes(const Step *step) {
    Assembly assembly;
    const Shadow *in = step->in[step->n_operands - 1];
    UInt width = step->rule->lane_bits;
    UInt lanes = assembly_start(&assembly, step, step->rule->variant);
    for (UInt lane = 0; lane < lanes; lane++) {
        ULong undefined = bits_lane(&in->undefined, width, lane);
        if (undefined)
            assembly_compute(&assembly, lane, SLOT_FULL, blame(in, lane * width, undefined));
    }
    assembly_finish(&assembly, lanes);
}

void rule_sign_bits(const Step *step) {
    const Shadow *in = step->in[0];
    ULong undefined = 0;
    /* The product gathers the top bits of eight bytes in the highest. */
    for (UInt i = 0; i < step->in_bytes[0] / 8U; i++)
        undefined |= (in->undefined.u64[i] & 0x8080808080808080) * 0x2040810204081 >> 56 << 8 * i;
    if (undefined)
        shadow_set_scalar(step->out, undefined, blame_bit(in, 8 * __builtin_ctzll(undefined) + 7));
    else
        shadow_clear(step->out);
}
