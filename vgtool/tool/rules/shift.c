/* The rules for shifts and sign extensions. They move origins along with the bits. */
#include "rules/kinds.h"
#include "rules/lanes.h"

typedef enum { LEFT, RIGHT, RIGHT_SIGNED } Direction;

/* The origin, as by origin_of_byte, of a byte whose `undefined` bits are those of `in` from bit `from` on. */
static Origin moved_byte(const Shadow *in, Int from, UInt undefined) {
    Int first = (from + __builtin_ctz(undefined)) / 8;
    Int last = (from + 31 - __builtin_clz(undefined)) / 8;
    Origin origin = origin_of_byte(in->origin[first / 4], first % 4);
    if (origin_grain(origin) == GRAIN_WHOLE)
        return origin;
    if (last != first && !origin_same_garbage(origin_moved(origin, 8), origin_of_byte(in->origin[last / 4], last % 4)))
        return blame_bit(in, from + __builtin_ctz(undefined));
    return origin_moved(origin, from - 8 * first);
}

/* The same for a slot, unless it is all one stretch of a source. */
static Origin moved_slot_in_pieces(const Shadow *in, Int from, UInt undefined) {
    Origin bytes[4];
    for (Int byte = 0; byte < 4; byte++) {
        if (undefined >> 8 * byte & 0xFF)
            bytes[byte] = moved_byte(in, from + 8 * byte, undefined >> 8 * byte & 0xFF);
    }
    return origin_pack(bytes, undefined);
}

ALWAYS_INLINE Origin moved_slot(const Shadow *in, UInt slot, Int offset, UInt undefined) {
    Int from = (Int)slot * SLOT_BITS + offset;
    UInt lowest = from + __builtin_ctz(undefined);
    UInt first = lowest / SLOT_BITS;
    UInt last = (UInt)(from + 31 - __builtin_clz(undefined)) / SLOT_BITS;
    Origin low = in->origin[first];
    Origin high = in->origin[last];
    if (origin_grain(low) == GRAIN_EXACT && high.raw == low.raw + SLOT_BITS * (last - first))
        return origin_moved(low, from - SLOT_BITS * (Int)first);
    /* A computed number is named by one place, though its two halves may name two. */
    if ((origin_grain(low) == GRAIN_WHOLE || origin_grain(high) == GRAIN_WHOLE) &&
        (high.raw | ORIGIN_GRAIN_MASK) - (low.raw | ORIGIN_GRAIN_MASK) <= (from % 8 ? SLOT_BITS : 0))
        return blame_bit(in, lowest);
    /* In a short shift, each byte keeps some of its own bits. */
    if (first == slot && last == slot && offset > -8 && offset < 8 && in->undefined.u32[slot] == SLOT_FULL &&
        !origin_is_mixed(low))
        return low;
    return moved_slot_in_pieces(in, from, undefined);
}

/* Lanes whose `kept` low bits come from `count` bits higher up in the operand, with copies of the sign above them. */
typedef struct {
    const Shadow *in;
    UInt width, count, kept;
} Extension;

/* For a slot that holds copies of an undefined sign. A number that is undefined throughout is named by its start. */
static Origin extended_slot(const Extension *e, const Bits *result, UInt slot) {
    UInt first = slot * SLOT_BITS & ~(e->width - 1);
    if (e->width >= SLOT_BITS && bits_lane(result, e->width, e->width == 64 ? slot / 2 : slot) == low_bits(e->width))
        return blame_bit(e->in, first + e->count);
    if (e->width == 16 && result->u32[slot] == SLOT_FULL)
        return origin_of_halves(blame_bit(e->in, first + e->count), blame_bit(e->in, first + 16 + e->count));
    Origin bytes[4];
    for (UInt byte = 0; byte < 4; byte++) {
        UInt bit = slot * SLOT_BITS + 8 * byte;
        UInt start = bit & ~(e->width - 1);
        ULong lane = bits_lane(result, e->width, start / e->width);
        if (!result->u8[bit / 8])
            continue;
        if (lane == low_bits(e->width)) {
            bytes[byte] = blame_bit(e->in, start + e->count);
        } else if (bit - start + 8 <= e->kept || !(lane & sign_bit(e->width))) {
            bytes[byte] = moved_byte(e->in, bit + e->count, result->u8[bit / 8]);
        } else {
            bytes[byte] = blame_bit(e->in, start + e->count + e->kept - 1);
        }
    }
    return origin_pack(bytes, result->u32[slot]);
}

/* `copies` has the undefined bits of word `index` that are copies of a sign. */
ALWAYS_INLINE void move_origins(Shadow *out, const Extension *e, Int offset, UInt index, ULong undefined,
                                ULong copies) {
    for (UInt half = 0; half < 2; half++) {
        UInt slot = 2 * index + half;
        if ((UInt)(copies >> SLOT_BITS * half))
            out->origin[slot] = extended_slot(e, &out->undefined, slot);
        else if ((UInt)(undefined >> SLOT_BITS * half))
            out->origin[slot] = moved_slot(e->in, slot, offset, undefined >> SLOT_BITS * half);
    }
}

/* Only a defined zero is the same for every count. */
static void shift_blindly(const Step *step) {
    UInt width = step->rule->lane_bits;
    shadow_fill(step->out, 8 * step->out_bytes, blame(step->in[1], 0, step->in[1]->undefined.u8[0]));
    for (UInt lane = 0; lane < 8U * step->out_bytes / width; lane++) {
        if (!word_max(operand_lane(step, 0, width, lane)))
            step->out->undefined.u64[lane * width / 64] &= ~(low_bits(width) << lane * width % 64);
    }
}

/* VEX shifts a scalar by its whole width to rotate it by 0. The host drops the count's high bits, but the IR promises
   nothing, so the result must not pass for a copy. */
static void shift_too_far(const Step *step, UInt width, UInt count, Direction direction) {
    ULong in = operand_undefined(step, 0);
    count &= width == 64 ? 63 : 31;
    ULong undefined = (direction == LEFT ? in << count : in >> count) & low_bits(width);
    if (undefined)
        shadow_set_scalar(step->out, undefined, blame(step->in[0], 0, in));
}

/* Gives origins to a word of signed numbers that are undefined throughout, as most are, unless it returns False. */
ALWAYS_INLINE Bool shift_whole_numbers(const Step *step, UInt width, UInt index, UInt count) {
    if (width < SLOT_BITS)
        return count < 8 && lanes_blame_whole_word(step, index, width, 0, ~0ULL);
    const Shadow *in = step->in[0];
    Origin *origins = step->out->origin + 2 * index;
    Bool low_half_only_moves = width == 64 && count <= SLOT_BITS;
    origins[0] = low_half_only_moves ? moved_slot(in, 2 * index, count, SLOT_FULL) : blame_bit(in, 64 * index + count);
    origins[1] = blame_bit(in, 64 * index + 64 - width + count);
    return True;
}

ALWAYS_INLINE void shift_lanes(const Step *step, UInt width, UInt bytes, Direction direction) {
    if (UNLIKELY(step->in[1]->undefined.u8[0])) {
        shift_blindly(step);
        return;
    }
    UInt count = step->value[1]->u8[0];
    shadow_clear(step->out);
    if (UNLIKELY(count >= width && 8 * bytes == width && direction != RIGHT_SIGNED)) {
        shift_too_far(step, width, count, direction);
        return;
    }
    if (count >= width) {
        if (direction != RIGHT_SIGNED)
            return;
        count = width - 1;
    }
    /* Bit 0 of each lane of a word. */
    ULong starts = width == 64 ? 1 : width == 32 ? 0x100000001 : width == 16 ? 0x1000100010001 : 0x101010101010101;
    ULong kept = starts * low_bits(width - count);
    Extension extension = {step->in[0], width, count, width - count};
    for (UInt index = 0; index < words_in(bytes); index++) {
        ULong in = bits_word(&step->in[0]->undefined, bytes, index);
        if (direction == RIGHT_SIGNED && in == ~0ULL && count > 0 && shift_whole_numbers(step, width, index, count)) {
            step->out->undefined.u64[index] = in;
            continue;
        }
        ULong copies = direction == RIGHT_SIGNED ? (in >> (width - 1) & starts) * low_bits(width) & ~kept : 0;
        ULong undefined = direction == LEFT ? (in & kept) << count : (in >> count & kept) | copies;
        step->out->undefined.u64[index] = undefined;
        move_origins(step->out, &extension, direction == LEFT ? -(Int)count : (Int)count, index, undefined, copies);
    }
}

ALWAYS_INLINE void shift(const Step *step, UInt width, Direction direction) {
    if (width >= SLOT_BITS && step->out_bytes == width / 8)
        shift_lanes(step, width, width / 8, direction);
    else
        shift_lanes(step, width, step->out_bytes, direction);
}

void rule_shift_left(const Step *step) {
    FOR_LANE_WIDTH(step, shift, LEFT);
}

void rule_shift_right(const Step *step) {
    FOR_LANE_WIDTH(step, shift, RIGHT);
}

void rule_shift_right_signed(const Step *step) {
    FOR_LANE_WIDTH(step, shift, RIGHT_SIGNED);
}

void rule_sign_extend(const Step *step) {
    UInt kept = step->rule->lane_bits;
    UInt width = 8 * step->out_bytes;
    ULong in = operand_undefined(step, 0) & low_bits(kept);
    if (!(in & sign_bit(kept))) {
        shadow_set_scalar(step->out, in, step->in[0]->origin[0]);
    } else if (in == low_bits(kept)) {
        shadow_set_scalar(step->out, low_bits(width), blame_bit(step->in[0], 0));
        if (kept == SLOT_BITS)
            step->out->origin[0] = step->in[0]->origin[0];
    } else {
        ULong copies = low_bits(width) & ~low_bits(kept);
        shadow_set_words(step->out, in | copies, 0);
        move_origins(step->out, &(Extension){step->in[0], width, 0, kept}, 0, 0, in | copies, copies);
    }
}
