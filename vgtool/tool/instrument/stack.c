#include "instrument/stack.h"

#include "instrument/check.h"
#include "instrument/mark.h"
#include "instrument/stack_switch.h"
#include "instrument/track.h"
#include "memory/owner.h"
#include "origin/site.h"
#include "shadow/shadow.h"
#include "vgcore/debuginfo.h"

/* A larger drop is not marked, even within one stack. */
#define LARGEST_FRAME_BYTES (16ULL << 30)

/* What ThreadWords.activation holds at this point of the block, as far as the translation can tell. */
typedef enum { ACTIVATION_IS_UNKNOWN, ACTIVATION_IS_NEW, ACTIVATION_HAS_ZONE } ActivationState;

typedef enum {
    DROP_FIXED,
    DROP_PAST_ZONE, /* inline assembly steps over the red zone like this before it calls */
    DROP_VARIABLE,
} DropKind;

static struct {
    IRExpr *sp; /* NULL until the block has read or written it */
    ActivationState state;
    Bool zone_is_settled; /* the activation is not new, or has just been tested for that */
    Bool owes_zone;
    Long popped;     /* bytes just below the stack pointer that this function has given up, and that are intact */
    Bool has_jumped; /* to what may be another function, since the last write of the stack pointer */
    Long moved;
    Bool is_pushing;
} stack;

void stack_begin(void) {
    stack = (__typeof__(stack)){.state = ACTIVATION_IS_UNKNOWN};
}

static void set_activation(Superblock *block, ULong activation) {
    track_sync_memory(block);
    emit(block, IRStmt_Put(THREAD_WORD(activation), word(activation)));
    stack.state = activation == ACTIVATION_NEW ? ACTIVATION_IS_NEW
                  : activation != 0            ? ACTIVATION_HAS_ZONE
                                               : ACTIVATION_IS_UNKNOWN;
    stack.zone_is_settled = activation != ACTIVATION_NEW;
    stack.owes_zone = False;
    stack.popped = 0;
}

void stack_on_call(Superblock *block) {
    set_activation(block, ACTIVATION_NEW);
}

void stack_on_return(Superblock *block) {
    set_activation(block, 0);
}

static void end_regions_of_callee(void) {
    region_end_frame(*thread_register(thread_running, ARCH_SP));
    site_epoch++;
}

void stack_on_entry(Superblock *block) {
    if (region_awaits_return_to(block->entry))
        call_modifies(EMIT_CALL(block, end_regions_of_callee, mkIRExprVec_0()), ARCH_SP, sizeof(Addr));
}

/* False where no symbol tells. */
static Bool is_inside_function(Addr ip) {
    PtrdiffT offset;
    return core_offset_in_function(ip, &offset) && offset != 0;
}

/* A tail call begins an activation too. */
void stack_on_instruction(Superblock *block, Bool follows) {
    stack.moved = 0;
    stack.is_pushing = False;
    if (!follows && stack.sp != NULL && !is_inside_function(block->ip)) {
        stack.has_jumped = True;
        stack.popped = 0;
    }
    if (!follows && stack.state != ACTIVATION_IS_NEW && core_is_function_entry(block->ip))
        stack_on_call(block);
}

void stack_on_read(IRTemp sp) {
    if (stack.sp == NULL)
        stack.sp = IRExpr_RdTmp(sp);
}

Long stack_moved_by_instruction(void) {
    return stack.moved;
}

Bool stack_is_pushing(void) {
    return stack.is_pushing;
}

Bool stack_owes_zone(void) {
    return stack.owes_zone;
}

static void mark_zone_below(Addr sp, SizeT popped) {
    thread_running->words->activation = ACTIVATION_ZONE_LIVE;
    if (shadow_covers(sp - ARCH_RED_ZONE_BYTES, ARCH_RED_ZONE_BYTES))
        shadow_mark_fresh(sp - ARCH_RED_ZONE_BYTES, ARCH_RED_ZONE_BYTES - popped);
}

void stack_mark_zone_if_new(Thread *thread) {
    if (thread->words->activation & ACTIVATION_NEW)
        mark_zone_below(*thread_register(thread, ARCH_SP), 0);
}

static IRExpr *emit_activation_bits(Superblock *block, ULong bits) {
    return emit_binary(block, Iop_And64, emit_get(block, THREAD_WORD(activation)), word(bits));
}

static void mark_zone(Superblock *block) {
    if (stack.state == ACTIVATION_IS_NEW && stack.popped == 0) {
        Sum sp = block_sum(block, stack.sp);
        mark_fresh(block, (Sum){sp.base, sp.offset - ARCH_RED_ZONE_BYTES}, ARCH_RED_ZONE_BYTES);
        set_activation(block, ACTIVATION_ZONE_LIVE);
        return;
    }
    IRExpr *is_new = emit_is_nonzero(block, emit_activation_bits(block, ACTIVATION_NEW));
    MARK_BY_CALL(block, mark_zone_below, mkIRExprVec_2(stack.sp, word(stack.popped)))->guard = is_new;
    if (stack.state == ACTIVATION_IS_NEW)
        stack.state = ACTIVATION_HAS_ZONE;
    stack.zone_is_settled = True;
    stack.owes_zone = False;
}

void stack_note_access(Superblock *block, const IRExpr *address) {
    if (stack.zone_is_settled || stack.sp == NULL || block_from_sp(block, address) == FROM_SP_NOT)
        return;
    Sum at = block_sum(block, address);
    Sum sp = block_sum(block, stack.sp);
    if (at.base != sp.base || at.offset < sp.offset)
        mark_zone(block);
}

void stack_note_escape(const Superblock *block, const IRExpr *data) {
    stack.owes_zone |= !stack.zone_is_settled && stack.sp != NULL && block_from_sp(block, data) != FROM_SP_NOT;
}

static Bool exit_may_be_tail_call(const Superblock *block) {
    const IRExpr *next = block->in->next;
    return block->index == block->in->stmts_used &&
           (next->tag != Iex_Const || !is_inside_function(next->Iex.Const.con->Ico.U64));
}

/* The next block knows nothing of what was popped, but it leaves a live red zone alone. */
void stack_before_exit(Superblock *block) {
    if (stack.popped != 0 && exit_may_be_tail_call(block))
        stack.popped = 0;
    if (stack.owes_zone || (stack.popped != 0 && !stack.zone_is_settled))
        mark_zone(block);
}

/* A call or a return ends the activation's use of the red zone. A jump may be a tail call. */
void stack_before_other_target(Superblock *block) {
    for (Int i = block->index; i < block->in->stmts_used && block->in->stmts[i]->tag != Ist_IMark; i++)
        if (block->in->stmts[i]->tag == Ist_AbiHint)
            return;
    stack.popped = 0;
    stack_before_exit(block);
}

void stack_mark_slot(Superblock *block, Sum at) {
    mark_fresh(block, at, sizeof(Addr));
}

static void mark_dropped(Addr old, Addr new, UWord kind, Addr ip) {
    Thread *thread = thread_running;
    if (kind == DROP_VARIABLE && stack_move_is_switch(thread->tid, old, new))
        return;
    ULong activation = thread->words->activation;
    Bool keeps_zone = kind == DROP_PAST_ZONE ? !(activation & ACTIVATION_NEW) : activation & ACTIVATION_ZONE_LIVE;
    Addr start = new - (keeps_zone ? ARCH_RED_ZONE_BYTES : 0);
    /* No function with a VLA keeps anything in the red zone. */
    Addr end = kind == DROP_VARIABLE ? old : start + (old - new);
    if (old - new > LARGEST_FRAME_BYTES || !shadow_covers(start, end - start))
        return;
    shadow_mark_fresh(start, end - start);
    if (kind == DROP_VARIABLE && new != old) {
        frame_note_dynamic(&(CodePoint){ip, new, *thread_register(thread, ARCH_FP)}, old - new);
        site_epoch++;
    }
}

static Bool steps_past_zone(Long bytes) {
    return bytes == ARCH_RED_ZONE_BYTES || bytes == ARCH_RED_ZONE_BYTES + sizeof(Addr);
}

static IRExpr *emit_sum(Superblock *block, Sum sum) {
    return emit_binary(block, Iop_Add64, IRExpr_RdTmp(sum.base), word(sum.offset));
}

/* Marks the frame's `bytes` from `low` upward. */
static void mark_drop(Superblock *block, Sum low, Long bytes) {
    if (!mark_fits_inline(bytes) || (stack.state == ACTIVATION_IS_UNKNOWN && steps_past_zone(bytes))) {
        IRExpr *old = emit_sum(block, (Sum){low.base, low.offset + bytes});
        IRExpr *kind = word(steps_past_zone(bytes) ? DROP_PAST_ZONE : DROP_FIXED);
        IRExpr *new = emit_sum(block, low);
        MARK_BY_CALL(block, mark_dropped, mkIRExprVec_4(old, new, kind, word(0)));
        return;
    }
    if (stack.state == ACTIVATION_HAS_ZONE)
        low.offset -= ARCH_RED_ZONE_BYTES;
    if (stack.state == ACTIVATION_IS_UNKNOWN) {
        IRExpr *zone = emit_activation_bits(block, ACTIVATION_ZONE_LIVE);
        low.base = emit_binary(block, Iop_Sub64, IRExpr_RdTmp(low.base), zone)->Iex.RdTmp.tmp;
    }
    mark_fresh(block, low, bytes);
}

/* Whether the instruction goes on to store a word at the new stack pointer, and whether it is a call. */
static Bool find_push(const Superblock *block, const IRExpr *sp, Bool *is_call) {
    Bool stores = False;
    *is_call = False;
    for (Int i = block->index + 1; i < block->in->stmts_used && block->in->stmts[i]->tag != Ist_IMark; i++) {
        const IRStmt *statement = block->in->stmts[i];
        stores |= statement->tag == Ist_Store && eqIRAtom(statement->Ist.Store.addr, sp) &&
                  block_bytes_of(block, statement->Ist.Store.data) == sizeof(Addr);
        *is_call |= statement->tag == Ist_AbiHint;
    }
    return stores;
}

static const IRExpr *left_operand(const Superblock *block, const IRExpr *atom, IROp op) {
    const IRExpr *definition = atom->tag == Iex_RdTmp ? block_temporary(block, atom)->definition : NULL;
    return definition != NULL && definition->tag == Iex_Binop && definition->Iex.Binop.op == op
               ? definition->Iex.Binop.arg1
               : NULL;
}

/* Where the stack pointer stood before it dropped. VEX leaves out a rise that a drop follows at once, as in a tail
 * call. */
static Long height_before(const Superblock *block, const IRExpr *new, Sum old) {
    const IRExpr *risen = left_operand(block, new, Iop_Sub64);
    const IRExpr *start = risen != NULL ? left_operand(block, risen, Iop_Add64) : NULL;
    if (start != NULL && eqIRAtom(start, stack.sp) && block_sum(block, risen).offset > old.offset)
        return block_sum(block, risen).offset;
    return old.offset;
}

static void mark_fixed_move(Superblock *block, const IRExpr *sp, Bool is_call) {
    Sum new = block_sum(block, sp);
    Sum old = block_sum(block, stack.sp);
    Long top = stack.has_jumped ? height_before(block, sp, old) : old.offset - stack.popped;
    stack.popped = new.offset > top ? VG_MIN(new.offset - top, ARCH_RED_ZONE_BYTES) : 0;
    /* What a push stores needs no marking, unless the red zone moves on below it. */
    Bool expects_zone =
        stack.state == ACTIVATION_HAS_ZONE || (stack.state == ACTIVATION_IS_UNKNOWN && thread_running != NULL &&
                                               (thread_running->words->activation & ACTIVATION_ZONE_LIVE));
    if (stack.is_pushing && (is_call || !expects_zone))
        new.offset += sizeof(Addr);
    if (new.offset < top)
        mark_drop(block, new, top - new.offset);
}

static void mark_computed_move(Superblock *block, IRExpr *sp) {
    Sum new = block_sum(block, sp);
    new.offset += stack.is_pushing ? sizeof(Addr) : 0;
    const IRExpr *aligned = left_operand(block, IRExpr_RdTmp(new.base), Iop_And64);
    Bool is_variable = block_from_sp(block, sp) == FROM_SP_VARIABLE;
    if (!is_variable && (aligned == NULL || block_sum(block, aligned).base != block_sum(block, stack.sp).base))
        return;
    if (!is_variable && new.offset == 0 && block_sum(block, aligned).offset == block_sum(block, stack.sp).offset)
        return;
    DropKind kind = is_variable ? DROP_VARIABLE : steps_past_zone(-new.offset) ? DROP_PAST_ZONE : DROP_FIXED;
    IRExpr *low = emit_sum(block, new);
    MARK_BY_CALL(block, mark_dropped, mkIRExprVec_4(stack.sp, low, word(kind), word(block->ip)));
}

/* A value that does not come from the old stack pointer switches stacks or leaves frames, and marks nothing. */
void stack_on_write(Superblock *block, IRStmt *statement) {
    IRExpr *sp = statement->Ist.Put.data;
    check_address(block, sp);
    emit(block, statement);
    if (sp->tag != Iex_RdTmp || block_bytes_of(block, sp) != sizeof(Addr) ||
        block_sum(block, sp).base == IRTemp_INVALID) {
        stack.sp = NULL;
        stack.owes_zone = stack.has_jumped = False;
        stack.popped = 0;
        return;
    }
    Bool is_call;
    stack.is_pushing = find_push(block, sp, &is_call);
    if (stack.sp != NULL && block_sum(block, sp).base == block_sum(block, stack.sp).base) {
        stack.moved += block_sum(block, sp).offset - block_sum(block, stack.sp).offset;
        mark_fixed_move(block, sp, is_call);
    } else {
        stack.popped = 0;
        if (stack.sp != NULL && block_from_sp(block, sp) != FROM_SP_SOMEHOW)
            mark_computed_move(block, sp);
    }
    stack.has_jumped = False;
    if (stack.is_pushing)
        stack.moved = -(Long)sizeof(Addr);
    stack.sp = sp;
}
