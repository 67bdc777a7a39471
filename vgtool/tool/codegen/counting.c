#include "codegen/counting.h"

#include "instrument/superblock.h"

static IRExpr *emit_read(Superblock *block, IRType type, IRExpr *address) {
    return emit_value(block, IRExpr_Load(Iend_LE, type, address));
}

static IRExpr *emit_add_to(Superblock *block, const UInt *counter, IRExpr *amount) {
    IRExpr *address = emit_value(block, word((Addr)counter));
    IRExpr *sum = emit_binary(block, Iop_Add32, emit_read(block, Ity_I32, address), amount);
    emit(block, IRStmt_Store(Iend_LE, address, sum));
    return sum;
}

static IRExpr *count(Int amount) {
    return IRExpr_Const(IRConst_U32(amount));
}

static void emit_count_of_target(Superblock *block, BlockProfile *profile, IRExpr *target) {
    IRExpr *address = emit_value(block, word((Addr)&profile->last_target));
    IRExpr *is_same = emit_binary(block, Iop_CmpEQ64, emit_read(block, Ity_I64, address), target);
    emit(block, IRStmt_Store(Iend_LE, address, target));
    emit_add_to(block, &profile->steady_runs, emit_unary(block, Iop_1Uto32, is_same));
}

IRSB *counting_add(const IRSB *block, BlockProfile *profile) {
    Superblock counted = {.out = emptyIRSB()};
    *counted.out = (IRSB){block->tyenv,    counted.out->stmts, counted.out->stmts_size, 0, block->next,
                          block->jumpkind, block->offsIP};
    IRExpr *is_hot =
        emit_binary(&counted, Iop_CmpEQ32, emit_add_to(&counted, &profile->countdown, count(-1)), count(0));
    EMIT_CALL(&counted, profile_promote, mkIRExprVec_1(word((Addr)profile)))->guard = is_hot;
    Bool branches = False;
    for (Int i = 0; i < block->stmts_used; i++) {
        emit(&counted, block->stmts[i]);
        branches |= block->stmts[i]->tag == Ist_Exit && block->stmts[i]->Ist.Exit.jk == Ijk_Boring;
    }
    if (block->next->tag != Iex_Const)
        emit_count_of_target(&counted, profile, block->next);
    else if (branches)
        emit_add_to(&counted, &profile->steady_runs, count(1));
    profile->has_one_way = block->next->tag == Iex_Const && !branches;
    return counted.out;
}
