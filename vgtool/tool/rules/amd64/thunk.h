/* Works out which undefined bits can change a flag. VEX does not compute the flags when an instruction sets them. It
   stores a *thunk* of four words: the instruction's kind and width, two operands or results, and the old flags. */
#ifndef UNDEFGRIND_RULES_AMD64_THUNK_H
#define UNDEFGRIND_RULES_AMD64_THUNK_H

#include "rules/amd64/helpers.h"

/* In the order of VEX's numbers. After COPY, each has four widths up to ANDN, and two from there on. */
/* clang-format off */
typedef enum {
    COPY, ADD, SUB, ADC, SBB, LOGIC, INC, DEC, SHL, SHR, ROL, ROR, UMUL, SMUL,
    ANDN, BLSI, BLSMSK, BLSR, ADCX, ADOX, N_KINDS
} Kind;
/* clang-format on */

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

static inline ULong carry_in_bit(const Thunk *t) {
    return t->kind == ADD || t->kind == SUB ? 0 : t->kind == ADOX ? FLAG_O : FLAG_C;
}

static inline Partial carry_in(const Thunk *t) {
    return (Partial){(t->old.min & carry_in_bit(t)) != 0, (t->old.undefined & carry_in_bit(t)) != 0};
}

Reach flag_reach(const Thunk *t, UInt flag);

#endif
