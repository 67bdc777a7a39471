/* The rules for operations that take values apart and put them together. Bits keep their exact origins. */
#include "rules/kinds.h"
#include "rules/operand.h"

void rule_copy(const Step *step) {
    shadow_copy(step->out, step->in[0], 0, VG_MIN(step->in_bytes[0], step->out_bytes));
}

void rule_low_bits(const Step *step) {
    shadow_copy(step->out, step->in[0], 0, VG_MIN(step->in_bytes[0], 8));
    step->out->undefined.u64[0] &= low_bits(step->rule->lane_bits);
}

void rule_float_sign(const Step *step) {
    rule_low_bits(step);
}

/* Joins scalars that are narrower than a slot, or takes such a one from inside a slot. */
static void take_bytes(Shadow *out, Origin *origins, UInt to, const Shadow *in, UInt from, UInt size) {
    for (UInt i = 0; i < size; i++) {
        out->undefined.u8[to + i] = in->undefined.u8[from + i];
        if (in->undefined.u8[from + i])
            origins[to + i] = origin_of_byte(in->origin[0], from + i);
    }
}

void rule_extract(const Step *step) {
    UInt offset = step->rule->variant;
    if (offset % 4 == 0) {
        shadow_copy(step->out, step->in[0], offset / 4, step->out_bytes);
        return;
    }
    Origin origins[4];
    shadow_clear(step->out);
    take_bytes(step->out, origins, 0, step->in[0], offset, step->out_bytes);
    shadow_pack_origins(step->out, origins, step->out_bytes);
}

ALWAYS_INLINE void put_slots(Shadow *out, UInt slot, const Shadow *in, UInt bytes) {
    __builtin_memcpy(out->undefined.u32 + slot, &in->undefined, bytes);
    __builtin_memcpy(out->origin + slot, in->origin, bytes / 4 * sizeof(Origin));
}

void rule_concatenate(const Step *step) {
    Shadow *out = step->out;
    const Shadow *high = step->in[0];
    const Shadow *low = step->in[step->n_operands - 1];
    UInt bytes = step->in_bytes[0];
    if (bytes == 4) {
        shadow_set_words(out, low->undefined.u32[0] | (ULong)high->undefined.u32[0] << SLOT_BITS, 0);
        *(Half *)out->origin = (Half){low->origin[0].raw, high->origin[0].raw};
    } else if (bytes == 8) {
        shadow_clear(out);
        for (UInt i = 0; i < step->n_operands; i++)
            put_slots(out, 2 * i, step->in[step->n_operands - 1 - i], 8);
    } else if (bytes == 16) {
        put_slots(out, 0, low, 16);
        put_slots(out, 4, high, 16);
    } else {
        Origin origins[4];
        shadow_clear(out);
        take_bytes(out, origins, 0, low, 0, bytes);
        take_bytes(out, origins, bytes, high, 0, bytes);
        shadow_pack_origins(out, origins, 2 * bytes);
    }
}

void rule_set_low(const Step *step) {
    shadow_copy(step->out, step->in[0], 0, 16);
    if (step->in_bytes[1] == 4)
        put_slots(step->out, 0, step->in[1], 4);
    else
        put_slots(step->out, 0, step->in[1], 8);
}
