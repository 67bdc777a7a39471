#include "lookahead/value.h"

#include "rules/kinds.h"
#include "rules/operand.h"

static Long with_sign(ULong bits, UInt width) {
    return (Long)(bits << (64 - width)) >> (64 - width);
}

/* Works out the integer operations that lead up to branches. `width` is that of a. Returns False for any other. */
static Bool operate(IROp op, const Rule *rule, UInt width, ULong a, ULong b, ULong *result) {
    switch (op) {
    case Iop_Add8 ... Iop_Add64:
        return *result = a + b, True;
    case Iop_Sub8 ... Iop_Sub64:
        return *result = a - b, True;
    case Iop_Mul8 ... Iop_Mul64:
        return *result = a * b, True;
    case Iop_Or8 ... Iop_Or64:
        return *result = a | b, True;
    case Iop_And8 ... Iop_And64:
        return *result = a & b, True;
    case Iop_Xor8 ... Iop_Xor64:
        return *result = a ^ b, True;
    case Iop_Not8 ... Iop_Not64:
        return *result = ~a, True;
    case Iop_Not1:
        return *result = a ^ 1, True;
    case Iop_Shl8 ... Iop_Shl64:
        return *result = a << b % 64, True;
    case Iop_Shr8 ... Iop_Shr64:
        return *result = a >> b % 64, True;
    case Iop_Sar8 ... Iop_Sar64:
        return *result = with_sign(a, width) >> b % 64, True;
    case Iop_CmpEQ8 ... Iop_CmpEQ64:
        return *result = a == b, True;
    case Iop_CmpNE8 ... Iop_CmpNE64:
        return *result = a != b, True;
    case Iop_32to1:
    case Iop_64to1:
        return *result = a & 1, True;
    default:
        return *result = with_sign(a, rule->lane_bits ? rule->lane_bits : width), rule->run == rule_sign_extend;
    }
}

/* Asks the action's rule which bits of its result depend on unknown bits. */
static ULong unknown_bits(const Instruction *instruction, const Action *action, const SymbolicValue *temporaries) {
    Shadow shadows[ACTION_MAX_OPERANDS], out;
    Bits values[ACTION_MAX_OPERANDS];
    Step step = {.out = &out, .n_operands = action->n_operands, .out_bytes = action->bytes, .rule = action->rule};
    step.detail = (void *)action->number;
    for (UInt i = 0; i < action->n_operands; i++) {
        Partial bits = temporaries[action->operand[i]].piece[0].bits;
        shadow_set_scalar(&shadows[i], bits.undefined, ORIGIN_UNKNOWN);
        values[i].u64[0] = bits.min;
        step.in[i] = &shadows[i];
        step.value[i] = &values[i];
        step.in_bytes[i] = instruction->actions[action->operand[i]].bytes;
    }
    action->rule->run(&step);
    return out.undefined.u64[0];
}

/* Computes with every unknown bit as 0, which is as good as any filling for the bits that the rule calls defined. */
static Bool compute_bits(const Instruction *instruction, const Action *action, const SymbolicValue *temporaries,
                         Partial *out) {
    ULong in[ACTION_MAX_OPERANDS] = {0};
    ULong unknown = 0;
    for (UInt i = 0; i < action->n_operands; i++) {
        in[i] = temporaries[action->operand[i]].piece[0].bits.min;
        unknown |= temporaries[action->operand[i]].piece[0].bits.undefined;
    }
    ULong result;
    if (action->kind == ACTION_FLAGS_HELPER) {
        /* The flags' four words come last. VEX panics unless the first is a real kind. */
        if (temporaries[action->operand[action->n_operands - 4]].piece[0].bits.undefined)
            return False;
        result = ((ULong(*)(ULong, ULong, ULong, ULong, ULong))action->number)(in[0], in[1], in[2], in[3], in[4]);
    } else {
        UInt width = 8 * instruction->actions[action->operand[0]].bytes;
        if (action->kind != ACTION_OPERATION || width > 64 ||
            !operate(action->number, action->rule, width, in[0], in[1], &result))
            return False;
    }
    unknown = unknown ? unknown_bits(instruction, action, temporaries) : 0;
    *out = word_masked(word_of(result, unknown), low_bits(8 * action->bytes));
    return True;
}

static Bool only_changes_width(const Action *action, UInt from_bytes) {
    return action->kind == ACTION_OPERATION && action->rule->alias != ALIAS_NONE &&
           (action->bytes != from_bytes || action->number == Iop_1Uto8);
}

void value_compute(const Instruction *instruction, UInt index, SymbolicValue *temporaries) {
    const Action *action = &instruction->actions[index];
    const SymbolicValue *first = &temporaries[action->operand[0]];
    UInt first_bytes = instruction->actions[action->operand[0]].bytes;
    SymbolicValue *out = &temporaries[index];
    if (action->kind == ACTION_CHOICE && !first->piece[0].bits.undefined) {
        *out = temporaries[action->operand[first->piece[0].bits.min ? 1 : 2]];
        return;
    }
    if (only_changes_width(action, first_bytes)) {
        for (UInt i = 0; i < words_in(action->bytes); i++)
            out->piece[i] =
                8 * i < first_bytes ? symbolic_part(first->piece[i], 0, VG_MIN(action->bytes, 8)) : (SymbolicWord){0};
        return;
    }
    Partial bits;
    if (!compute_bits(instruction, action, temporaries, &bits))
        bits = (Partial){0, low_bits(8 * VG_MIN(action->bytes, 8))};
    ULong symbol = action->number;
    for (UInt i = 0; bits.undefined && i < action->n_operands; i++) {
        for (UInt k = 0; k < words_in(instruction->actions[action->operand[i]].bytes); k++)
            symbol = symbolic_hash(symbol, temporaries[action->operand[i]].piece[k]);
    }
    for (UInt i = 0; i < words_in(action->bytes); i++)
        out->piece[i] = (SymbolicWord){bits, symbol + 8 * i};
}
