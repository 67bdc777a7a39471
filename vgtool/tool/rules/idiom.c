/* Bit tricks that combine x with -x or x - 1. The garbage above the lowest one of x cancels in them, which the rules
   for the single operations cannot see. Scans of strings use them, and so do some versions of VEX for ptest. */
#include "rules/kinds.h"
#include "rules/operand.h"

/* A rule's variant is the number of the operand that is x, plus one of these. */
enum { LOWEST_ONE = 0, FROM_LOWEST_ONE = 2, ABOVE_LOWEST_ONE = 4 };

static void rule_lowest_one(const Step *step) {
    UInt operand = step->rule->variant % 2;
    UInt shape = step->rule->variant - operand;
    Partial x = operand_word(step, operand);
    ULong reach = x.undefined & ~smear_up(x.min);
    if (!reach) {
        shadow_clear(step->out);
        return;
    }
    ULong between = smear_up(reach) & ~smear_up(x.min);
    ULong undefined = shape == LOWEST_ONE ? reach | lowest_bit(x.min) : between << (shape == ABOVE_LOWEST_ONE);
    shadow_set_scalar(step->out, undefined & low_bits(8 * step->out_bytes), blame(step->in[operand], 0, reach));
}

#define SHAPE(shape)                                                                                                   \
    {rule_lowest_one, 1, .variant = (shape)}, {                                                                        \
        rule_lowest_one, 2, .variant = (shape) + 1                                                                     \
    }

static const Rule rules[] = {SHAPE(LOWEST_ONE), SHAPE(FROM_LOWEST_ONE), SHAPE(ABOVE_LOWEST_ONE)};

/* Looks through copies, and through changes of width that keep the low 32 bits if no more are wanted. Returns a
   constant, a temporary, or with `expand` the expression that defines that temporary. */
static const IRExpr *source_of(const Definitions *definitions, const IRExpr *atom, UInt width, Bool expand) {
    while (atom->tag == Iex_RdTmp) {
        const IRExpr *e = definitions->of(definitions->context, atom->Iex.RdTmp.tmp);
        if (e && isIRAtom(e))
            atom = e;
        else if (e && width == 32 && e->tag == Iex_Unop &&
                 (e->Iex.Unop.op == Iop_64to32 || e->Iex.Unop.op == Iop_32Uto64))
            atom = e->Iex.Unop.arg;
        else
            return expand && e ? e : atom;
    }
    return atom;
}

static Bool is_number(const IRExpr *atom, Long number) {
    const IRConst *c = atom->tag == Iex_Const ? atom->Iex.Const.con : NULL;
    return c && (c->tag == Ico_U32 ? (Int)c->Ico.U32 : (Long)c->Ico.U64) == number;
}

typedef enum { UNRELATED, NEGATED, LESS_ONE } Relation;

static Relation relation(const Definitions *definitions, const IRExpr *x, const IRExpr *other, UInt width) {
    const IRExpr *e = source_of(definitions, other, width, True);
    if (e->tag != Iex_Binop)
        return UNRELATED;
    Bool adds = e->Iex.Binop.op == Iop_Add32 || e->Iex.Binop.op == Iop_Add64;
    Bool subtracts = e->Iex.Binop.op == Iop_Sub32 || e->Iex.Binop.op == Iop_Sub64;
    Bool negates = subtracts && is_number(e->Iex.Binop.arg1, 0);
    if (!negates && !((adds || subtracts) && is_number(e->Iex.Binop.arg2, adds ? -1 : 1)))
        return UNRELATED;
    const IRExpr *operand = negates ? e->Iex.Binop.arg2 : e->Iex.Binop.arg1;
    if (!eqIRAtom(source_of(definitions, x, width, False), source_of(definitions, operand, width, False)))
        return UNRELATED;
    return negates ? NEGATED : LESS_ONE;
}

const Rule *rule_for_idiom(const IRExpr *e, const Definitions *definitions) {
    IROp op = e->tag == Iex_Binop ? e->Iex.Binop.op : Iop_INVALID;
    UInt width = op == Iop_And32 || op == Iop_Or32 || op == Iop_Xor32 ? 32 : 64;
    Bool is_and = op == Iop_And32 || op == Iop_And64;
    Bool is_xor = op == Iop_Xor32 || op == Iop_Xor64;
    if (!is_and && !is_xor && op != Iop_Or32 && op != Iop_Or64)
        return NULL;
    const IRExpr *operands[] = {e->Iex.Binop.arg1, e->Iex.Binop.arg2};
    for (UInt x = 0; x < 2; x++) {
        Relation other = relation(definitions, operands[x], operands[!x], width);
        /* x ^ (x - 1) is the inverse of x ^ -x. */
        if (other == NEGATED || (other == LESS_ONE && is_xor))
            return &rules[x + (is_and ? LOWEST_ONE : is_xor ? ABOVE_LOWEST_ONE : FROM_LOWEST_ONE)];
    }
    return NULL;
}
