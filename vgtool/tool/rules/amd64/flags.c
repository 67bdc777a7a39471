/* The rules for VEX's helpers that compute the flags, or a condition, from the four words of rules/amd64/thunk.h. */
#include "rules/amd64/thunk.h"

enum { FIRST_WITH_TWO_WIDTHS = 1 + 4 * (ANDN - ADD) };

/* The conditions, as instructions encode them but without the low bit, which negates. */
typedef enum { OVERFLOW, BELOW, ZERO, BELOW_OR_EQUAL, SIGN, PARITY, LESS, LESS_OR_EQUAL } FlagCondition;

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
static Bool holds(const Step *step, FlagCondition condition) {
    ULong (*helper)(ULong, ULong, ULong, ULong, ULong) = step->detail;
    const Bits *const *value = step->value;
    return helper(2 * condition, value[1]->u64[0], value[2]->u64[0], value[3]->u64[0], value[4]->u64[0]) != 0;
}

static Reach condition_reach(const Step *step, const Thunk *t, FlagCondition condition) {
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
    if (condition == LESS && t->kind == SBB) { /* the end of a comparison of several words */
        Thunk biased = {SBB, t->width, word_biased(t->a, t->width), word_biased(t->b, t->width), t->old};
        return flag_reach(&biased, FLAG_C);
    }
    if (condition == LESS)
        return either(flag_reach(t, FLAG_S), flag_reach(t, FLAG_O));
    FlagCondition strict = condition == BELOW_OR_EQUAL ? BELOW : LESS;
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
