/* The flags. VEX keeps the last instruction that set them as four words: its kind and width, two operands or results,
   and the old flags or carry. Its helpers compute a flag from these when it is wanted. */
#include "rules/amd64/helpers.h"

/* In the order of VEX's numbers. After COPY, each has four widths up to ANDN, and two from there on. */
/* clang-format off */
typedef enum {
    COPY, ADD, SUB, ADC, SBB, LOGIC, INC, DEC, SHL, SHR, ROL, ROR, UMUL, SMUL,
    ANDN, BLSI, BLSMSK, BLSR, ADCX, ADOX, N_KINDS
} Kind;
/* clang-format on */

enum { FIRST_WITH_TWO_WIDTHS = 1 + 4 * (ANDN - ADD) };

/* The conditions, as instructions encode them but without the low bit, which negates. */
typedef enum { OVERFLOW, BELOW, ZERO, BELOW_OR_EQUAL, SIGN, PARITY, LESS, LESS_OR_EQUAL } Condition;

typedef struct {
    Kind kind;
    UInt width;
    Partial a, b, old;
} Thunk;

/* The undefined bits of a, b and old that reach a flag. It is defined if there are none. */
typedef struct {
    ULong a, b, old;
} Reach;

static const Reach NONE = {0, 0, 0};

static inline Bool reaches(Reach reach) {
    return (reach.a | reach.b | reach.old) != 0;
}

static inline Reach either(Reach x, Reach y) {
    return (Reach){x.a | y.a, x.b | y.b, x.old | y.old};
}

static inline Reach reach_of(Outcome outcome) {
    return outcome.undefined ? (Reach){outcome.reach[0], outcome.reach[1], 0} : NONE;
}

static inline Reach equals(Partial a, ULong number) {
    return reach_of(word_equal(a, (Partial){number, 0}));
}

static inline Bool subtracts(const Thunk *t) {
    return t->kind == SUB || t->kind == SBB;
}

static inline ULong carry_in_bit(const Thunk *t) {
    return t->kind == ADD || t->kind == SUB ? 0 : t->kind == ADOX ? FLAG_O : FLAG_C;
}

static inline Partial carry_in(const Thunk *t) {
    return (Partial){(t->old.min & carry_in_bit(t)) != 0, (t->old.undefined & carry_in_bit(t)) != 0};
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

static Reach flag_reach(const Thunk *t, UInt flag) {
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

/* The four words are the operands from `first` on. */
ALWAYS_INLINE Thunk read_thunk(const Step *step, UInt first) {
    ULong number = step->value[first]->u64[0];
    Thunk t = {COPY, 64, operand_lane(step, first + 1, 64, 0), operand_lane(step, first + 2, 64, 0),
               operand_lane(step, first + 3, 64, 0)};
    if (number >= FIRST_WITH_TWO_WIDTHS) {
        t.kind = VG_MIN(ANDN + (number - FIRST_WITH_TWO_WIDTHS) / 2, N_KINDS);
        t.width = 32 << (number - FIRST_WITH_TWO_WIDTHS) % 2;
    } else if (number > 0) {
        t.kind = ADD + (number - 1) / 4;
        t.width = 8 << (number - 1) % 4;
    }
    t.a = word_masked(t.a, low_bits(t.width));
    t.b = word_masked(t.b, low_bits(t.width));
    if (t.kind == ADC || t.kind == SBB || t.kind == ADCX || t.kind == ADOX) /* VEX has xored the carry into b */
        t.b = word_of(t.b.min ^ carry_in(&t).min, t.b.undefined | carry_in(&t).undefined);
    if (t.kind == SUB && (t.a.undefined & t.b.undefined)) {
        Step pair = {.in = {step->in[first + 1], step->in[first + 2]}};
        pair.same_01 = pair.in[0] == pair.in[1];
        ULong differing = step->value[first + 1]->u64[0] ^ step->value[first + 2]->u64[0];
        ULong equal = twin_bits(&pair, 0, t.a.undefined & t.b.undefined & ~differing);
        t.a.undefined &= ~equal;
        t.b.undefined &= ~equal;
    }
    return t;
}

ALWAYS_INLINE void set_result(const Step *step, UInt first, ULong undefined, Reach reach) {
    if (!reaches(reach))
        shadow_clear(step->out);
    else if (is_likelier_cause(reach.b, reach.a))
        shadow_set_scalar(step->out, undefined, blame(step->in[first + 2], 0, reach.b));
    else if (reach.a)
        shadow_set_scalar(step->out, undefined, blame(step->in[first + 1], 0, reach.a));
    else
        shadow_set_scalar(step->out, undefined, blame(step->in[first + 3], 0, reach.old));
}

/* The kind is undefined after a shift by an undefined count, which may have left the flags as they were. */
static inline Bool kind_is_undefined(const Step *step, UInt first, ULong result_bits) {
    ULong undefined = step->in[first]->undefined.u64[0];
    if (undefined)
        shadow_set_scalar(step->out, result_bits, blame(step->in[first], 0, undefined));
    return undefined != 0;
}

void rule_flags(const Step *step) {
    UInt wanted = step->rule->variant ? FLAG_C : FLAG_C | FLAG_P | FLAG_A | FLAG_Z | FLAG_S | FLAG_O;
    if (kind_is_undefined(step, 0, wanted))
        return;
    Thunk t = read_thunk(step, 0);
    UInt undefined = 0;
    Reach all = NONE;
    for (; wanted; wanted &= wanted - 1) {
        Reach reach = flag_reach(&t, lowest_bit(wanted));
        undefined |= reaches(reach) ? lowest_bit(wanted) : 0;
        all = either(all, reach);
    }
    set_result(step, 0, undefined, all);
}

/* Asks VEX's helper. The answer means something only if the condition is defined. */
static Bool holds(const Step *step, Condition condition) {
    ULong (*helper)(ULong, ULong, ULong, ULong, ULong) = step->detail;
    const Bits *const *value = step->value;
    return helper(2 * condition, value[1]->u64[0], value[2]->u64[0], value[3]->u64[0], value[4]->u64[0]) != 0;
}

static Reach condition_reach(const Step *step, const Thunk *t, Condition condition) {
    static const UShort flags[] = {
        [OVERFLOW] = FLAG_O, [BELOW] = FLAG_C, [ZERO] = FLAG_Z, [SIGN] = FLAG_S, [PARITY] = FLAG_P};
    if (condition != BELOW_OR_EQUAL && condition < LESS)
        return flag_reach(t, flags[condition]);
    /* A comparison as a whole can be defined when none of its flags is. A test compares its result with 0. */
    if (t->kind == SUB || t->kind == LOGIC) {
        ULong bias = condition == BELOW_OR_EQUAL ? 0 : sign_bit(t->width);
        Partial b = t->kind == SUB ? t->b : (Partial){0, 0};
        return reach_of(word_less(word_flipped(t->a, bias), word_flipped(b, bias), condition != LESS));
    }
    if (condition == LESS)
        return either(flag_reach(t, FLAG_S), flag_reach(t, FLAG_O));
    Condition strict = condition == BELOW_OR_EQUAL ? BELOW : LESS;
    Reach unequal = condition_reach(step, t, strict);
    Reach equal = flag_reach(t, FLAG_Z);
    if (reaches(unequal) != reaches(equal) && holds(step, reaches(equal) ? strict : ZERO))
        return NONE;
    return either(unequal, equal);
}

void rule_condition(const Step *step) {
    if (kind_is_undefined(step, 1, 1))
        return;
    if (!(step->in[2]->undefined.u64[0] | step->in[3]->undefined.u64[0] | step->in[4]->undefined.u64[0])) {
        shadow_clear(step->out);
        return;
    }
    Thunk t = read_thunk(step, 1);
    set_result(step, 1, 1, condition_reach(step, &t, step->value[0]->u8[0] / 2 % 8));
}
