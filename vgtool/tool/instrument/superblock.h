/* The instrumenter's state for one *superblock*, which is VEX's unit of translation: straight-line code with one
   entry and several exits. Also shorthand for adding IR to it. */
#ifndef UNDEFGRIND_INSTRUMENT_SUPERBLOCK_H
#define UNDEFGRIND_INSTRUMENT_SUPERBLOCK_H

#include "pub_tool_basics.h"

#include "libvex_ir.h"

#include "arch/arch.h"
#include "origin/flow.h"

/* A word as a temporary plus a constant. `base` is IRTemp_INVALID for a plain constant. */
typedef struct {
    IRTemp base;
    Long offset;
} Sum;

/* How a word depends on the stack pointer. */
typedef enum {
    FROM_SP_NOT,
    FROM_SP_FIXED,    /* by adding constants and by aligning */
    FROM_SP_VARIABLE, /* by adding or subtracting a variable too */
    FROM_SP_SOMEHOW,
} FromSp;

typedef struct {
    const IRExpr *definition; /* NULL for the result of a statement */
    Sum sum;
    UChar from_sp;
    const Shadow *cell; /* where a step leaves its shadow; NULL if it is always defined */
    UChar cell_bytes;   /* the cell may have undefined bits this far, which can be past the temporary's size */
    Bool is_checked;
    const Bits *logged; /* where generated code has stored its value, or NULL */
} Temporary;

typedef struct {
    const IRSB *in;
    IRSB *out;
    Temporary *temporaries; /* those of `in`, and then that of `scratch` */
    IRTemp scratch;         /* the one temporary of the instrumenter's own that has a shadow */
    RegisterSet units_read; /* anywhere in the block */
    RegisterSet units_used; /* read or written */
    Bool is_unredirected;   /* it is the original of a redirected function */
    Bool starts_only_once;  /* its first instruction must not be restarted */
    Bool writes_indexed_registers;
    Addr entry;
    Int index; /* of the statement at hand */
    Addr ip;   /* of its instruction */
    Bool instruction_has_effect;
    IRExpr *half_shadow_base; /* NULL until it is needed */
} Superblock;

/* Fills in each temporary's `definition`, `sum` and `from_sp`, and the units that the block uses. */
void block_analyse(Superblock *block);

/* VEX gives an Ist_AbiHint with each call and each return, either of which may lie in the middle of a block. Tells
   them apart, for the hint at `index`. */
Bool block_hint_is_return(const Superblock *block, Int index);

static inline Temporary *block_record(const Superblock *block, IRTemp temporary) {
    return &block->temporaries[temporary == block->scratch ? block->in->tyenv->types_used : (Int)temporary];
}

/* NULL for a constant. */
static inline Temporary *block_temporary(const Superblock *block, const IRExpr *atom) {
    return atom->tag == Iex_RdTmp ? block_record(block, atom->Iex.RdTmp.tmp) : NULL;
}

static inline Sum block_sum(const Superblock *block, const IRExpr *atom) {
    if (atom->tag == Iex_RdTmp)
        return block_temporary(block, atom)->sum;
    return (Sum){IRTemp_INVALID, (Long)atom->Iex.Const.con->Ico.U64};
}

static inline FromSp block_from_sp(const Superblock *block, const IRExpr *atom) {
    return atom->tag == Iex_RdTmp ? block_temporary(block, atom)->from_sp : FROM_SP_NOT;
}

static inline UInt type_bytes(IRType type) {
    return type == Ity_I1 ? 1 : sizeofIRType(type);
}

static inline UInt block_bytes_of(const Superblock *block, const IRExpr *expression) {
    return type_bytes(typeOfIRExpr(block->out->tyenv, expression));
}

static inline IRExpr *word(ULong value) {
    return IRExpr_Const(IRConst_U64(value));
}

static inline void emit(Superblock *block, IRStmt *statement) {
    addStmtToIRSB(block->out, statement);
}

/* These return the atom that holds the result. */

static inline IRExpr *emit_value(Superblock *block, IRExpr *expression) {
    IRTemp temporary = newIRTemp(block->out->tyenv, typeOfIRExpr(block->out->tyenv, expression));
    emit(block, IRStmt_WrTmp(temporary, expression));
    return IRExpr_RdTmp(temporary);
}

static inline IRExpr *emit_unary(Superblock *block, IROp op, IRExpr *operand) {
    return emit_value(block, IRExpr_Unop(op, operand));
}

static inline IRExpr *emit_binary(Superblock *block, IROp op, IRExpr *left, IRExpr *right) {
    return emit_value(block, IRExpr_Binop(op, left, right));
}

static inline IRExpr *emit_get(Superblock *block, Int offset) {
    return emit_value(block, IRExpr_Get(offset, Ity_I64));
}

static inline IRExpr *emit_is_nonzero(Superblock *block, IRExpr *value) {
    return emit_binary(block, Iop_CmpNE64, value, word(0));
}

/* The call is added, and may still be given a guard, a result or effects. */
IRDirty *emit_call(Superblock *block, const HChar *name, void *function, IRExpr **arguments);
#define EMIT_CALL(block, function, arguments) emit_call(block, #function, function, arguments)

/* These keep VEX from moving a read past the call. */
void call_modifies(IRDirty *call, Int offset, Int bytes);
void call_modifies_shadow(IRDirty *call);

/* The address of the shadow of `sum`, in a form that VEX turns into one addressing mode. Use each result once. */
IRExpr *emit_shadow_address(Superblock *block, Sum sum);

/* The same for the flags of the slot that `slot` counts. */
IRExpr *emit_flags_address(Superblock *block, IRExpr *slot, Long offset);

/* The same for byte `index` of the map in shadow/forbidden.h. */
IRExpr *emit_forbidden_address(Superblock *block, IRExpr *index);

#endif
