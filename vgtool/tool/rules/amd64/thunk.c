#include "rules/amd64/thunk.h"

static inline Reach equals(Partial a, ULong number) {
    return reach_of(word_equal(a, (Partial){number, 0}));
}

static inline Bool subtracts(const Thunk *t) {
    return t->kind == SUB || t->kind == SBB;
}

/* The carry or borrow out of the low `bits` bits. a + b carries just if ~a < b, and the carry in breaks the tie. */
static Reach carry_out(const Thunk *t, UInt bits) {
    ULong mask = low_bits(bits);
    Partial a = word_masked(subtracts(t) ? t->a : word_flipped(t->a, mask), mask);
    Partial b = word_masked(t->b, mask);
    Partial carry = carry_in(t);
    Reach reach = reach_of(word_less(a, b, carry.min));
    if (carry.undefined) {
        reach = either(reach, reach_of(word_less(a, b, True)));
        if (!((a.min ^ b.min) & ~(a.undefined | b.undefined)))
            reach.old = carry_in_bit(t);
    }
    return reach;
}

static Reach all_operands(const Thunk *t, ULong mask) {
    return (Reach){t->a.undefined & mask, t->b.undefined & mask, t->old.undefined & carry_in_bit(t)};
}

static Reach sum_overflow(const Thunk *t) {
    Partial carry = carry_in(t);
    __int128 low = word_signed_min(t->a, t->width);
    __int128 high = word_signed_max(t->a, t->width);
    __int128 b_low = (__int128)word_signed_min(t->b, t->width) + carry.min;
    __int128 b_high = (__int128)word_signed_max(t->b, t->width) + word_max(carry);
    low += subtracts(t) ? -b_high : b_low;
    high += subtracts(t) ? -b_low : b_high;
    __int128 limit = sign_bit(t->width);
    Bool decided = (low >= -limit && high < limit) || low >= limit || high < -limit;
    return decided ? NONE : all_operands(t, ~0ULL);
}

static Partial sum(const Thunk *t) {
    /* a - b - borrow is a + ~b + !borrow. */
    Partial b = subtracts(t) ? word_flipped(t->b, ~0ULL) : t->b;
    Partial carry = subtracts(t) ? word_flipped(carry_in(t), 1) : carry_in(t);
    ULong least = t->a.min + b.min + carry.min;
    ULong greatest = word_max(t->a) + word_max(b) + word_max(carry);
    return word_masked(word_of(least, (least ^ greatest) | t->a.undefined | b.undefined), low_bits(t->width));
}

static Reach flag_of_sum(const Thunk *t, UInt flag) {
    ULong sign = sign_bit(t->width);
    switch (flag) {
    case FLAG_C:
        return carry_out(t, t->width);
    case FLAG_A:
        return carry_out(t, 4);
    case FLAG_O:
        return sum_overflow(t);
    case FLAG_S:
        return either((Reach){t->a.undefined & sign, t->b.undefined & sign, 0}, carry_out(t, t->width - 1));
    case FLAG_P:
        return all_operands(t, 0xFF);
    default:
        if (t->kind == SUB)
            return reach_of(word_equal(t->a, t->b));
        return sum(t).min ? NONE : all_operands(t, ~0ULL);
    }
}

static Reach flag_of_product(const Thunk *t, UInt flag) {
    Outcome low = word_product(t->a, t->b, t->width);
    if (flag == FLAG_A || !product_is_undefined(t->a, t->b))
        return NONE;
    if (flag == FLAG_C || flag == FLAG_O) {
        Bool fits = (__uint128_t)word_max(t->a) * word_max(t->b) <= low_bits(t->width - (t->kind == SMUL));
        Bool never_fits = t->kind == UMUL && (__uint128_t)t->a.min * t->b.min > low_bits(t->width);
        return fits || never_fits ? NONE : all_operands(t, ~0ULL);
    }
    if (flag == FLAG_Z && (t->a.min * t->b.min & low_bits(t->width) & ~low.undefined))
        return NONE;
    low.undefined &= flag == FLAG_Z ? ~0ULL : flag == FLAG_S ? sign_bit(t->width) : 0xFF;
    return reach_of(low);
}

/* For the kinds whose `a` is the result. */
static Reach flag_of_result(const Thunk *t, UInt flag) {
    ULong sign = sign_bit(t->width);
    Bool counts = t->kind == INC || t->kind == DEC;
    Bool shifts = t->kind == SHL || t->kind == SHR; /* b is the operand shifted by one less */
    switch (flag) {
    case FLAG_Z:
        return t->kind == BLSMSK ? NONE : equals(t->a, 0);
    case FLAG_S:
        return (Reach){t->a.undefined & sign, 0, 0};
    case FLAG_P:
        return t->kind >= ANDN ? NONE : (Reach){t->a.undefined & 0xFF, 0, 0};
    case FLAG_A:
        return counts ? equals(word_masked(t->a, 0xF), t->kind == INC ? 0 : 0xF) : NONE;
    case FLAG_O:
        if (counts)
            return equals(t->a, t->kind == INC ? sign : sign - 1);
        return shifts ? (Reach){t->a.undefined & sign, t->b.undefined & sign, 0} : NONE;
    default:
        if (counts)
            return (Reach){0, 0, t->old.undefined & FLAG_C};
        if (shifts)
            return (Reach){0, t->b.undefined & (t->kind == SHL ? sign : 1), 0};
        return t->kind > ANDN ? (Reach){0, equals(t->b, 0).a, 0} : NONE;
    }
}

Reach flag_reach(const Thunk *t, UInt flag) {
    ULong sign = sign_bit(t->width);
    Reach unchanged = {0, 0, t->old.undefined & flag};
    switch (t->kind) {
    case COPY:
        return (Reach){t->a.undefined & flag, 0, 0};
    case ADD ... SBB:
        return flag_of_sum(t, flag);
    case ADCX:
    case ADOX:
        return flag == carry_in_bit(t) ? carry_out(t, t->width) : unchanged;
    case UMUL:
    case SMUL:
        return flag_of_product(t, flag);
    case ROL:
    case ROR:
        if (flag == FLAG_C)
            return (Reach){t->a.undefined & (t->kind == ROL ? 1 : sign), 0, 0};
        return flag == FLAG_O ? (Reach){t->a.undefined & (sign | (t->kind == ROL ? 1 : sign >> 1)), 0, 0} : unchanged;
    case N_KINDS:
        return (Reach){t->a.undefined, t->b.undefined, t->old.undefined};
    default:
        return flag_of_result(t, flag);
    }
}
