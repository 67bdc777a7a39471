/* Selects the instructions that set the flags for a condition. */
#include "codegen/amd64/value.h"

HostCondition condition_of_op(IROp op) {
    switch (op) {
    case Iop_CmpEQ8 ... Iop_CmpEQ64:
    case Iop_CasCmpEQ8 ... Iop_CasCmpEQ64:
        return CONDITION_EQUAL;
    case Iop_CmpNE8 ... Iop_CmpNE64:
    case Iop_CasCmpNE8 ... Iop_CasCmpNE64:
    case Iop_ExpCmpNE8 ... Iop_ExpCmpNE64:
        return CONDITION_NOT_EQUAL;
    case Iop_CmpLT32S:
    case Iop_CmpLT64S:
        return CONDITION_LESS;
    case Iop_CmpLE32S:
    case Iop_CmpLE64S:
        return CONDITION_LESS_OR_EQUAL;
    case Iop_CmpLT32U:
    case Iop_CmpLT64U:
        return CONDITION_BELOW;
    case Iop_CmpLE32U:
    case Iop_CmpLE64U:
        return CONDITION_BELOW_OR_EQUAL;
    default:
        return CONDITION_ALWAYS;
    }
}

/* What a value that is used once was widened from, with zeros; or the value. */
static const IRExpr *unwidened(const IRExpr *atom) {
    const IRExpr *narrow = value_is_used_once(atom) ? value_pending_unary(atom, Iop_8Uto16, Iop_32Uto64) : NULL;
    return narrow != NULL ? narrow : atom;
}

/* A guard is a test of shadow that was just loaded, or or-ed together. */
static void test_for_zero(const IRExpr *atom, Bool may_take_load) {
    atom = unwidened(atom);
    UInt bytes = value_bytes(atom);
    HostInstruction *load = may_take_load ? value_take_load(atom) : NULL;
    if (load != NULL) {
        Opcode opcode = (bytes == 1 ? 0x80 : sized(0x83, bytes)) | DIGIT(7) | IMMEDIATE_8;
        *load = (HostInstruction){opcode, .in_memory = True, .address = load->address};
        return;
    }
    Reg reg = value_of(atom);
    const HostInstruction *last = &code.instructions[code.n_instructions - (code.n_instructions > 0)];
    Opcode wide = bytes == 8 ? WIDE : 0;
    if (last->out != reg || bytes < 4 ||
        (last->opcode != (0x0B | wide) && last->opcode != (0x23 | wide) &&
         last->opcode != (0x81 | DIGIT(4) | IMMEDIATE_32 | wide) &&
         last->opcode != (0x83 | DIGIT(4) | IMMEDIATE_8 | wide)))
        code_add((HostInstruction){sized(0x85, bytes), .reg = reg, .rm = reg});
}

HostCondition lower_comparison(const IRExpr *comparison, Bool is_only_use) {
    const IRExpr *left = comparison->Iex.Binop.arg1;
    const IRExpr *right = comparison->Iex.Binop.arg2;
    HostCondition condition = condition_of_op(comparison->Iex.Binop.op);
    UInt bytes = value_bytes(left);
    Long constant;
    Bool has_constant = value_is_constant(right, &constant) && fits_32(constant);
    if (has_constant && constant == 0 && (condition | 1) == CONDITION_NOT_EQUAL) {
        test_for_zero(left, is_only_use);
    } else if (has_constant && (constant == (Char)constant || bytes >= 4)) {
        Opcode opcode = bytes == 1                   ? sized(0x81, 1) | IMMEDIATE_8
                        : constant == (Char)constant ? sized(0x83, bytes) | IMMEDIATE_8
                                                     : sized(0x81, bytes) | IMMEDIATE_32;
        code_add((HostInstruction){opcode | DIGIT(7), .rm = value_of(left), .immediate = constant});
    } else {
        Reg left_reg = value_of(left);
        code_add((HostInstruction){sized(0x3B, bytes), .reg = left_reg, .rm = value_of(right)});
    }
    return condition;
}

static HostCondition condition_of(const IRExpr *atom, Bool is_only_use) {
    is_only_use &= value_is_used_once(atom);
    const IRExpr *operation = value_pending(atom);
    if (operation != NULL && operation->tag == Iex_Binop &&
        condition_of_op(operation->Iex.Binop.op) != CONDITION_ALWAYS)
        return lower_comparison(operation, is_only_use);
    if (operation != NULL && operation->tag == Iex_RdTmp)
        return condition_of(operation, is_only_use);
    const IRExpr *inner = value_pending_unary(atom, Iop_Not1, Iop_Not1);
    if (inner != NULL)
        return condition_of(inner, is_only_use) ^ 1;
    /* Bit 0 of a word, or the word that a condition was widened to. */
    inner = value_pending_unary(atom, Iop_32to1, Iop_1Uto64);
    if (inner != NULL)
        return condition_of(inner, is_only_use);
    code_add((HostInstruction){sized(0xF7, 1) | IMMEDIATE_8, .rm = value_of(atom), .immediate = 1});
    return CONDITION_NOT_EQUAL;
}

HostCondition value_as_condition(const IRExpr *atom) {
    return condition_of(atom, True);
}
