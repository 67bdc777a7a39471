#include "instrument/instrument.h"

#include "hooks/hook_sites.h"
#include "instrument/bounds_test.h"
#include "instrument/check.h"
#include "instrument/compute.h"
#include "instrument/defined_ranges.h"
#include "instrument/load.h"
#include "instrument/mark.h"
#include "instrument/stack.h"
#include "instrument/state.h"
#include "instrument/step_point.h"
#include "instrument/store.h"
#include "instrument/track.h"
#include "instrument/watch.h"
#include "vgcore/translate.h"

static BlockReplacer replace_block;

void instrument_set_replacer(BlockReplacer replacer) {
    replace_block = replacer;
}

void instrument_hooks(Superblock *block, Addr ip) {
    call_modifies_shadow(EMIT_CALL(block, hook_site_run, mkIRExprVec_1(word((Addr)hook_site_at(ip)))));
}

static void instrument_definition(Superblock *block, IRStmt *statement) {
    IRTemp result = statement->Ist.WrTmp.tmp;
    const IRExpr *expression = statement->Ist.WrTmp.data;
    if (expression->tag == Iex_Load) {
        load_plain(block, statement);
        return;
    }
    emit(block, statement);
    if (expression->tag == Iex_Get && expression->Iex.Get.offset == ARCH_SP && expression->Iex.Get.ty == Ity_I64)
        stack_on_read(result);
    else if (expression->tag == Iex_Get || expression->tag == Iex_GetI)
        state_read(block, result, expression);
    else
        compute_shadow(block, result, expression);
}

static void instrument_put(Superblock *block, IRStmt *statement) {
    Int offset = statement->Ist.Put.offset;
    if (offset >= ARCH_STATE_BYTES) {
        emit(block, statement); /* to a word of the tool's own, as for a prefetch */
    } else if (offset == ARCH_SP) {
        stack_on_write(block, statement);
    } else {
        if (offset < ARCH_FLAGS || offset >= ARCH_FLAGS + ARCH_FLAGS_BYTES)
            stack_note_escape(block, statement->Ist.Put.data);
        state_write(block, offset, statement->Ist.Put.data);
        emit(block, statement);
    }
    step_point_note_write(offset);
}

static Bool is_in_last_instruction(const Superblock *block) {
    for (Int i = block->index; i < block->in->stmts_used; i++)
        if (block->in->stmts[i]->tag == Ist_IMark)
            return False;
    return True;
}

static void instrument_hint(Superblock *block) {
    if (is_in_last_instruction(block))
        check_address(block, block->in->next);
    if (block_hint_is_return(block, block->index))
        stack_on_return(block);
    else
        stack_on_call(block);
}

static void instrument_effect(Superblock *block, IRStmt *statement) {
    switch (statement->tag) {
    case Ist_Put:
        instrument_put(block, statement);
        break;
    case Ist_PutI:
        state_write_indexed(block, statement->Ist.PutI.details);
        emit(block, statement);
        break;
    case Ist_Store:
        store_plain(block, statement);
        break;
    case Ist_StoreG:
        store_guarded(block, statement);
        break;
    case Ist_CAS:
        store_swap(block, statement);
        break;
    case Ist_Dirty:
        compute_helper(block, statement);
        break;
    case Ist_AbiHint:
        instrument_hint(block);
        break;
    default:
        emit(block, statement);
    }
}

static void instrument_exit(Superblock *block, IRStmt *statement) {
    IRExpr *target = check_target_of(block, statement);
    if (target != NULL) {
        check_address(block, target);
        stack_before_other_target(block);
    } else {
        stack_before_exit(block);
        check_branch(block, statement);
    }
    track_sync(block);
    emit(block, statement);
}

/* Whether an instruction that has come this far can start again. VEX makes a load of one float into a vector register
   by zeroing the register first, and that instruction never reads it. */
static Bool is_repeatable(const IRStmt *statement) {
    if (statement->tag != Ist_Put)
        return False;
    const IRExpr *data = statement->Ist.Put.data;
    return statement->Ist.Put.offset == ARCH_IP || (data->tag == Iex_Const && data->Iex.Const.con->tag == Ico_V128);
}

static void instrument_statements(Superblock *block) {
    Addr following = 0;
    for (; block->index < block->in->stmts_used; block->index++) {
        IRStmt *statement = block->in->stmts[block->index];
        if (statement->tag == Ist_WrTmp) {
            instrument_definition(block, statement);
        } else if (statement->tag == Ist_IMark) {
            emit(block, statement);
            block->ip = statement->Ist.IMark.addr;
            block->instruction_has_effect = False;
            stack_on_instruction(block, block->ip == following);
            if (watches_are_on())
                watch_instruction(block);
            following = block->ip + statement->Ist.IMark.len;
        } else if (statement->tag == Ist_Exit) {
            instrument_exit(block, statement);
        } else if (statement->tag == Ist_LoadG) {
            load_guarded(block, statement);
        } else if (statement->tag != Ist_NoOp) {
            instrument_effect(block, statement);
            block->instruction_has_effect |= !is_repeatable(statement);
        }
    }
}

static void instrument_body(Superblock *block, Addr called) {
    block_analyse(block);
    for (Int i = block->index; i < block->in->stmts_used; i++)
        block->writes_indexed_registers |= block->in->stmts[i]->tag == Ist_PutI;
    stack_begin();
    defined_ranges_clear();
    load_begin();
    bounds_test_begin();
    mark_begin();
    step_point_begin();
    Bool has_hooks = !block->is_unredirected && hook_sites_has(called);
    block->starts_only_once = block->is_unredirected || has_hooks;
    /* A restart goes to the block's own address. That would miss a hook on a function that was redirected here, and it
       would lead away from an original. */
    state_begin(block, block->is_unredirected || (has_hooks && called != block->entry));
    if (has_hooks)
        instrument_hooks(block, called);
    stack_on_entry(block);
    instrument_statements(block);
    check_address(block, block->in->next);
    stack_before_exit(block);
    track_sync(block);
    state_end();
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout, const VexGuestExtents *extents,
                 const VexArchInfo *host, IRType guest_word, IRType host_word) {
    (void)layout, (void)extents, (void)host, (void)guest_word, (void)host_word;
    Superblock block = {.in = in, .out = deepCopyIRSBExceptStmts(in), .is_unredirected = translate_is_unredirected()};
    block.entry = block.ip = closure->readdr;
    /* The core's own preamble needs no shadow. */
    for (; block.index < in->stmts_used && in->stmts[block.index]->tag != Ist_IMark; block.index++)
        emit(&block, in->stmts[block.index]);
    track_begin(2 * closure->nraddr + block.is_unredirected);
    if (block.is_unredirected || !replace_block(&block, closure->nraddr))
        instrument_body(&block, closure->nraddr);
    track_end();
    return block.out;
}
