#include "instrument/superblock.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_machine.h"

#include "libvex.h"

#include "shadow/shadow.h"
#include "shadow/thread.h"

static FromSp from_sp_of_binary(const Superblock *block, const IRExpr *expression) {
    IROp op = expression->Iex.Binop.op;
    const IRExpr *right = expression->Iex.Binop.arg2;
    FromSp left = block_from_sp(block, expression->Iex.Binop.arg1);
    if (block_from_sp(block, right) != FROM_SP_NOT)
        return FROM_SP_SOMEHOW;
    if (left == FROM_SP_NOT || left == FROM_SP_SOMEHOW)
        return left;
    if (op != Iop_Add64 && op != Iop_Sub64 && op != Iop_And64)
        return FROM_SP_SOMEHOW;
    return right->tag == Iex_Const ? left : FROM_SP_VARIABLE;
}

static void analyse_binary(Superblock *block, Temporary *result, const IRExpr *expression) {
    IROp op = expression->Iex.Binop.op;
    const IRExpr *right = expression->Iex.Binop.arg2;
    result->from_sp = from_sp_of_binary(block, expression);
    if ((op == Iop_Add64 || op == Iop_Sub64) && right->tag == Iex_Const) {
        ULong amount = right->Iex.Const.con->Ico.U64;
        Sum sum = block_sum(block, expression->Iex.Binop.arg1);
        sum.offset = (Long)((ULong)sum.offset + (op == Iop_Add64 ? amount : -amount));
        if (sum.offset == (Int)sum.offset)
            result->sum = sum;
    }
}

/* `sp` is the stack pointer's temporary so far, or NULL. */
static const Temporary *analyse_definition(Superblock *block, Temporary *result, const Temporary *sp) {
    const IRExpr *expression = result->definition;
    switch (expression->tag) {
    case Iex_Get:
        block->units_read |= arch_units_in(expression->Iex.Get.offset, sizeofIRType(expression->Iex.Get.ty));
        if (expression->Iex.Get.offset != ARCH_SP || expression->Iex.Get.ty != Ity_I64)
            break;
        result->from_sp = FROM_SP_FIXED;
        if (sp == NULL)
            return result;
        result->sum = sp->sum;
        break;
    case Iex_GetI:
        block->units_read |= arch_units_in(expression->Iex.GetI.descr->base, 1);
        break;
    case Iex_Binop:
        analyse_binary(block, result, expression);
        break;
    case Iex_RdTmp:
        result->sum = block_sum(block, expression);
        result->from_sp = block_from_sp(block, expression);
        break;
    case Iex_ITE:
        if (block_from_sp(block, expression->Iex.ITE.iftrue) || block_from_sp(block, expression->Iex.ITE.iffalse))
            result->from_sp = FROM_SP_SOMEHOW;
        break;
    default:
        break;
    }
    return sp;
}

void block_analyse(Superblock *block) {
    Int n_temporaries = block->in->tyenv->types_used;
    Temporary *temporaries = block->temporaries = LibVEX_Alloc((n_temporaries + 1) * sizeof(Temporary));
    block->scratch = IRTemp_INVALID;
    for (Int i = 0; i < n_temporaries; i++)
        temporaries[i] = (Temporary){.sum = {i, 0}};
    const Temporary *sp = NULL;
    for (Int i = 0; i < block->in->stmts_used; i++) {
        const IRStmt *statement = block->in->stmts[i];
        if (statement->tag == Ist_WrTmp) {
            Temporary *result = &temporaries[statement->Ist.WrTmp.tmp];
            result->definition = statement->Ist.WrTmp.data;
            sp = analyse_definition(block, result, sp);
        } else if (statement->tag == Ist_Put && statement->Ist.Put.offset == ARCH_SP) {
            const IRExpr *data = statement->Ist.Put.data;
            Temporary *value = data->tag == Iex_RdTmp ? &temporaries[data->Iex.RdTmp.tmp] : NULL;
            if (data->tag == Iex_RdTmp && value->from_sp == FROM_SP_NOT)
                value->from_sp = FROM_SP_FIXED;
            sp = block_bytes_of(block, data) == sizeof(Addr) ? value : NULL;
        } else if (statement->tag == Ist_Put) {
            block->units_used |= arch_units_in(statement->Ist.Put.offset, 1);
        }
    }
    block->units_used |= block->units_read;
}

/* A call has stored its return address by then. */
Bool block_hint_is_return(const Superblock *block, Int index) {
    while (block->in->stmts[index]->tag != Ist_IMark && block->in->stmts[index]->tag != Ist_Store)
        index--;
    return block->in->stmts[index]->tag == Ist_IMark;
}

IRDirty *emit_call(Superblock *block, const HChar *name, void *function, IRExpr **arguments) {
    IRDirty *call = unsafeIRDirty_0_N(0, name, VG_(fnptr_to_fnentry)(function), arguments);
    emit(block, IRStmt_Dirty(call));
    return call;
}

void call_modifies(IRDirty *call, Int offset, Int bytes) {
    Int i = call->nFxState++;
    tl_assert(i < VEX_N_FXSTATE);
    call->fxState[i].fx = Ifx_Modify;
    call->fxState[i].offset = offset;
    call->fxState[i].size = bytes;
    call->fxState[i].nRepeats = call->fxState[i].repeatLen = 0;
}

void call_modifies_shadow(IRDirty *call) {
    call->mFx = Ifx_Modify;
    call->mAddr = word(SHADOW_BITS_BASE);
    call->mSize = 1;
}

static IRExpr *emit_scaled(Superblock *block, IRExpr *base, UChar shift, Long offset) {
    if (block->half_shadow_base == NULL)
        block->half_shadow_base = emit_get(block, THREAD_WORD(half_shadow_base));
    IRExpr *array = emit_binary(block, Iop_Shl64, block->half_shadow_base, IRExpr_Const(IRConst_U8(shift)));
    IRExpr *address = emit_binary(block, Iop_Add64, base, array);
    return offset == 0 ? address : emit_binary(block, Iop_Add64, address, word(offset));
}

IRExpr *emit_shadow_address(Superblock *block, Sum sum) {
    if (sum.base == IRTemp_INVALID)
        return word((Addr)shadow_bits(sum.offset));
    return emit_scaled(block, IRExpr_RdTmp(sum.base), 1, sum.offset);
}

IRExpr *emit_flags_address(Superblock *block, IRExpr *slot, Long offset) {
    return emit_scaled(block, slot, 2, offset);
}

IRExpr *emit_forbidden_address(Superblock *block, IRExpr *index) {
    return emit_scaled(block, index, 3, 0);
}
