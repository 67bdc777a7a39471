/* The rules for and, or, xor and a choice of two values. Each bit of the result comes from the same bit of the
   operands. */
#include "rules/kinds.h"
#include "rules/operand.h"

typedef enum { AND, OR, XOR } Operator;

static Origin merge_bytes(const Step *step, UInt slot, UInt reach_a, UInt reach_b) {
    Origin bytes[4];
    for (UInt byte = 0; byte < 4; byte++) {
        UInt from_a = reach_a >> 8 * byte & 0xFF;
        UInt from_b = reach_b >> 8 * byte & 0xFF;
        if (!(from_a | from_b))
            continue;
        bytes[byte] = origin_of_byte(step->in[from_a == 0]->origin[slot], byte);
        if (!from_a || !from_b)
            continue;
        if ((from_a & from_b) || !origin_same_garbage(bytes[byte], origin_of_byte(step->in[1]->origin[slot], byte)))
            bytes[byte] = blame_either(step, slot * SLOT_BITS + 8 * byte, from_a, from_b);
    }
    return origin_pack(bytes, reach_a | reach_b);
}

/* Bits that only one operand reaches are copies or inversions of its bits, and keep their exact origin. */
ALWAYS_INLINE Origin merge_slot(const Step *step, UInt slot, UInt reach_a, UInt reach_b) {
    Origin a = step->in[0]->origin[slot];
    Origin b = step->in[1]->origin[slot];
    if (!reach_b || (origin_grain(a) == GRAIN_WHOLE && !(reach_b & ~reach_a)))
        return a;
    if (!reach_a || (origin_grain(b) == GRAIN_WHOLE && !(reach_a & ~reach_b)))
        return b;
    if ((reach_a & reach_b) == SLOT_FULL)
        return origin_grain(a) == GRAIN_EXACT ? origin_with_grain(a, GRAIN_BYTES) : a;
    return merge_bytes(step, slot, reach_a, reach_b);
}

ALWAYS_INLINE ULong combine_word(const Step *step, UInt bytes, UInt index, Operator op) {
    ULong undefined_a = bits_word(&step->in[0]->undefined, bytes, index);
    ULong undefined_b = bits_word(&step->in[1]->undefined, bytes, index);
    if (!(undefined_a | undefined_b))
        return 0;
    ULong twins = twin_bits(step, index, undefined_a & undefined_b);
    ULong reach_a = undefined_a & ~twins;
    ULong reach_b = undefined_b & ~twins;
    if (op != XOR) {
        ULong a = bits_word(step->value[0], bytes, index);
        ULong b = bits_word(step->value[1], bytes, index);
        reach_a &= undefined_b | (op == AND ? b : ~b);
        reach_b &= undefined_a | (op == AND ? a : ~a);
        reach_a |= twins & ~(a ^ b);
    }
    step->out->origin[2 * index] = merge_slot(step, 2 * index, reach_a, reach_b);
    if (bytes >= 8)
        step->out->origin[2 * index + 1] = merge_slot(step, 2 * index + 1, reach_a >> 32, reach_b >> 32);
    return reach_a | reach_b;
}

ALWAYS_INLINE void combine(const Step *step, Operator op) {
    UInt bytes = step->out_bytes;
    if (bytes <= 8) {
        shadow_set_words(step->out, combine_word(step, bytes, 0, op), 0);
        return;
    }
    shadow_clear(step->out);
    for (UInt index = 0; index < bytes / 8; index++)
        step->out->undefined.u64[index] = combine_word(step, 8, index, op);
}

void rule_and(const Step *step) {
    combine(step, AND);
}

void rule_or(const Step *step) {
    combine(step, OR);
}

void rule_xor(const Step *step) {
    combine(step, XOR);
}

/* With an undefined condition, the bits that are defined and alike in both values stay defined. */
static void choose_blindly(const Step *step) {
    UInt bytes = step->out_bytes;
    Origin condition = blame_bit(step->in[0], 0);
    shadow_clear(step->out);
    for (UInt i = 0; i < words_in(bytes); i++) {
        step->out->undefined.u64[i] = bits_word(&step->in[1]->undefined, bytes, i) |
                                      bits_word(&step->in[2]->undefined, bytes, i) |
                                      (bits_word(step->value[1], bytes, i) ^ bits_word(step->value[2], bytes, i));
        step->out->origin[2 * i] = step->out->origin[2 * i + 1] = condition;
    }
}

void rule_choice(const Step *step) {
    if (step->in[0]->undefined.u8[0] & 1) {
        choose_blindly(step);
        return;
    }
    const Shadow *chosen = step->in[step->value[0]->u8[0] & 1 ? 1 : 2];
    shadow_copy(step->out, chosen, 0, step->out_bytes);
}
