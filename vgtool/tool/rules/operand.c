#include "rules/operand.h"

void shadow_fill(Shadow *out, UInt bits, Origin origin) {
    shadow_clear(out);
    for (UInt slot = 0; slot * SLOT_BITS < bits; slot++) {
        UInt left = bits - slot * SLOT_BITS;
        out->undefined.u32[slot] = left < SLOT_BITS ? low_bits(left) : SLOT_FULL;
        out->origin[slot] = origin;
    }
}

void origin_choice_add_bits(OriginChoice *choice, const Shadow *in, UInt base, ULong reach) {
    if (is_likelier_cause(reach, choice->reach))
        *choice = (OriginChoice){reach, blame(in, base, reach)};
}

void origin_choice_add_value(OriginChoice *choice, const Shadow *in, UInt bytes) {
    for (UInt i = 0; i < words_in(bytes); i++) {
        ULong undefined = in->undefined.u64[i] & low_bits(bytes - 8 * i < 8 ? 8 * (bytes - 8 * i) : 64);
        origin_choice_add_bits(choice, in, 64 * i, without_padding(undefined));
    }
}

void shadow_pack_origins(Shadow *out, const Origin *bytes, UInt size) {
    for (UInt slot = 0; 4 * slot < size; slot++) {
        if (out->undefined.u32[slot])
            out->origin[slot] = origin_pack(bytes + 4 * slot, out->undefined.u32[slot]);
    }
}

static UInt twin_bits_of_slot(Origin a, Origin b, UInt both) {
    if (!origin_is_mixed(a) && !origin_is_mixed(b))
        return origin_same_garbage(a, b) ? both : 0;
    UInt twins = 0;
    for (UInt byte = 0; byte < 4; byte++) {
        UInt bits = both & 0xFFU << 8 * byte;
        if (bits && origin_same_garbage(origin_of_byte(a, byte), origin_of_byte(b, byte)))
            twins |= bits;
    }
    return twins;
}

ULong twin_bits_by_origin(const Step *step, UInt index, ULong both) {
    ULong twins = 0;
    for (UInt half = 0; half < 2 && !rules_are_strict; half++) {
        UInt slot = 2 * index + half;
        UInt bits = both >> SLOT_BITS * half;
        if (bits)
            twins |= (ULong)twin_bits_of_slot(step->in[0]->origin[slot], step->in[1]->origin[slot], bits)
                     << SLOT_BITS * half;
    }
    return twins;
}
