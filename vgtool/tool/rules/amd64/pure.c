/* The rules for those of VEX's pure helpers that no operation's rule fits, such as pdep, pext and rcl. */
#include "rules/amd64/helpers.h"

/* pdep and pext pair each set bit of the mask with a packed bit. From the mask's first undefined bit on, the pairing
   is uncertain, so the result is undefined. */
static void move_by_mask(const Step *step, Bool deposits) {
    ULong source = operand_undefined(step, 0);
    Partial mask = operand_word(step, 1);
    Origin bytes[8];
    ULong undefined = 0;
    UInt packed = 0;
    for (ULong rest = word_max(mask); rest; rest &= rest - 1, packed++) {
        UInt spread = __builtin_ctzll(rest);
        UInt from = deposits ? packed : spread;
        UInt to = deposits ? spread : packed;
        Bool blind = (mask.undefined & low_bits(spread + 1)) != 0;
        if (!blind && !(source >> from & 1))
            continue;
        if (!(undefined >> (to & ~7U) & 0xFF))
            bytes[to / 8] = blind ? blame(step->in[1], 0, mask.undefined) : blame_bit(step->in[0], from);
        undefined |= 1ULL << to;
    }
    shadow_set_words(step->out, undefined, 0);
    shadow_pack_origins(step->out, bytes, 8);
}

void rule_deposit(const Step *step) {
    move_by_mask(step, True);
}

void rule_extract_bits(const Step *step) {
    move_by_mask(step, False);
}

/* Operands: the value, the count, the old flags, and the size in bytes, which is negative to get the new flags. Given
   shadows in the place of the value and the flags, VEX's helper shows where their bits go. */
void rule_rotate_with_carry(const Step *step) {
    ULong (*helper)(ULong, ULong, ULong, Long) = step->detail;
    Long size = (Long)step->value[3]->u64[0];
    UInt width = 8 * (size < 0 ? -size : size);
    ULong value = operand_undefined(step, 0) & low_bits(width);
    ULong flags = operand_undefined(step, 2);
    Partial count = word_masked(operand_word(step, 1), width == 64 ? 63 : 31);
    if (count.undefined) {
        shadow_set_scalar(step->out, size < 0 ? flags | FLAG_C | FLAG_O : low_bits(width),
                          blame(step->in[1], 0, count.undefined));
        return;
    }
    ULong undefined = helper(value, count.min, flags, size);
    if (size < 0 && ((undefined | flags) & FLAG_C || (value | helper(value, count.min, flags, -size)) >> (width - 2)))
        undefined |= FLAG_O;
    if (!undefined)
        shadow_clear(step->out);
    else if (value && (!flags || helper(value, count.min, 0, size)))
        shadow_set_scalar(step->out, undefined, blame(step->in[0], 0, value));
    else
        shadow_set_scalar(step->out, undefined, blame(step->in[2], 0, size < 0 ? flags : FLAG_C));
}

/* Operand 2 chooses the low or the high half of the product. */
void rule_carryless_multiply(const Step *step) {
    Partial a = operand_word(step, 0);
    Partial b = operand_word(step, 1);
    __uint128_t from_a = 0;
    __uint128_t from_b = 0;
    for (ULong rest = a.undefined; rest; rest &= rest - 1)
        from_a |= (__uint128_t)word_max(b) << __builtin_ctzll(rest);
    for (ULong rest = b.undefined; rest; rest &= rest - 1)
        from_b |= (__uint128_t)word_max(a) << __builtin_ctzll(rest);
    shadow_clear(step->out);
    for (UInt slot = 0; slot < 2; slot++) {
        UInt shift = (step->value[2]->u64[0] ? 64 : 0) + slot * SLOT_BITS;
        UInt by_a = from_a >> shift;
        UInt by_b = from_b >> shift;
        step->out->undefined.u32[slot] = by_a | by_b;
        if (by_a | by_b)
            step->out->origin[slot] = blame_either(step, 0, by_a ? a.undefined : 0, by_b ? b.undefined : 0);
    }
}

/* The upper half of the result is a warning from VEX to the user, and no business of the client's. */
void rule_rounding_mode(const Step *step) {
    UInt shift = step->rule->variant;
    ULong undefined = operand_undefined(step, 0) >> shift & 3;
    if (undefined)
        shadow_set_scalar(step->out, undefined, blame(step->in[0], shift, undefined));
    else
        shadow_clear(step->out);
}

/* Half of MPSADBW: four sums, each of the distances between a block of 4 bytes and a sliding window. The operands are
   the high and low words of the block's vector, those of the window's, and the immediate, with bit 7 for the half. */
void rule_sliding_distances(const Step *step) {
    enum { SUM_BITS = 10 };
    UInt control = step->value[4]->u8[0];
    UInt block = 4 * (control & 3);
    UInt window = (control & 4) + (control & 0x80 ? 4 : 0);
    Origin origins[8];
    shadow_clear(step->out);
    for (UInt lane = 0; lane < 4; lane++) {
        OriginChoice choice = {0};
        for (UInt i = 0; i < 8; i++) {
            UInt byte = i < 4 ? block + i : window + lane + i - 4;
            const Shadow *in = step->in[(i < 4 ? 0 : 2) + (byte < 8)];
            origin_choice_add_bits(&choice, in, byte % 8 * 8, in->undefined.u8[byte % 8]);
        }
        step->out->undefined.u16[lane] = choice.reach ? low_bits(SUM_BITS) : 0;
        origins[2 * lane] = origins[2 * lane + 1] = choice.origin;
    }
    shadow_pack_origins(step->out, origins, 8);
}
