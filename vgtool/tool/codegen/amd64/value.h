/* Tracks which register holds each of the block's temporaries while instructions are selected. A pure operation is
   lowered only when its result is first needed, so one that just feeds an address or a condition costs nothing
   extra. */
#ifndef UNDEFGRIND_CODEGEN_AMD64_VALUE_H
#define UNDEFGRIND_CODEGEN_AMD64_VALUE_H

#include "codegen/amd64/code.h"

typedef struct {
    const IRExpr *operation; /* NULL unless it is pure */
    UShort n_uses;           /* by what the block needs; 0 for dead code */
    Reg reg;                 /* REG_NONE until it is lowered */
    Reg high;                /* the upper half of an Ity_I128 */
} HostValue;

extern HostValue *values;
extern const IRTypeEnv *value_types;

/* Sets up `values` and an empty `code`. */
void values_begin(const IRSB *block);

/* The bits of an integer above its type's are arbitrary, unless its Virtual says otherwise. An Ity_I1 is 0 or 1. */
Reg value_of(const IRExpr *atom);

/* The operation that makes the atom, if it has not been lowered; else NULL. */
static inline const IRExpr *value_pending(const IRExpr *atom) {
    const HostValue *value = atom->tag == Iex_RdTmp ? &values[atom->Iex.RdTmp.tmp] : NULL;
    return value != NULL && value->reg == REG_NONE ? value->operation : NULL;
}

/* The operand of such an operation, if it is unary and in the range; else NULL. */
const IRExpr *value_pending_unary(const IRExpr *atom, IROp first, IROp last);

static inline Bool value_is_used_once(const IRExpr *atom) {
    return atom->tag == Iex_RdTmp && values[atom->Iex.RdTmp.tmp].n_uses == 1;
}

static inline UInt value_bytes(const IRExpr *atom) {
    IRType type = typeOfIRExpr(value_types, atom);
    return type == Ity_I1 ? 1 : sizeofIRType(type);
}

/* An integer constant, extended by its sign. Returns False for anything else. */
Bool value_is_constant(const IRExpr *atom, Long *constant);

/* The last instruction, if it loads the atom, which nothing else uses; else NULL. The caller may turn it into its own.
 */
HostInstruction *value_take_load(const IRExpr *atom);

Address value_as_address(const IRExpr *atom);

/* For a pending Iop_Add64, which is always taken apart. */
Address value_as_sum(const HostValue *sum);

/* Ends with an instruction that sets the flags. */
HostCondition value_as_condition(const IRExpr *atom);

/* Appends an instruction. Put REG_OUT in the field that takes the result. */
enum { REG_OUT = 0xFFFF };
HostInstruction *code_add(HostInstruction instruction);
Reg code_integer(UInt bits, HostInstruction instruction);
Reg code_vector(UInt bytes, HostInstruction instruction);
Reg code_constant(ULong constant);

/* Gives up on the block. Returns a register with which the caller can go on. */
Reg code_fail(void);

/* The prefix for integer operands of this size. An opcode for bytes is one less than that for the other sizes. */
static inline Opcode sized(Opcode opcode, UInt bytes) {
    return bytes == 1 ? (opcode - 1) | BYTE_REGISTERS : opcode | (bytes == 2 ? PREFIX_66 : bytes == 8 ? WIDE : 0);
}

/* Returns CONDITION_ALWAYS for what is no comparison of integers. */
HostCondition condition_of_op(IROp op);

/* `is_only_use` says that the comparison is never lowered again. */
HostCondition lower_comparison(const IRExpr *comparison, Bool is_only_use);

/* These lower one operation, and return REG_NONE if they do not know it. */
Reg lower_integer(const IRExpr *operation, HostValue *result);
Reg lower_vector(const IRExpr *operation);

Reg lower_vector_constant(const IRConst *constant);

#endif
