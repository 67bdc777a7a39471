/* VEX keeps the registers current only where memory is accessed, and at exits. A watch reads either the frame pointer,
   which does not change within a function's body, or registers at a block's start or at an instruction that accesses
   memory. */
#include "instrument/watch.h"

#include "finding/report.h"
#include "instrument/mark.h"
#include "instrument/track.h"
#include "lifetime/lifetime.h"
#include "shadow/shadow.h"

static void check_value(const Watch *watch) {
    Thread *thread = thread_running;
    const WatchFacts *facts = &watch->facts;
    Addr a = *thread_register(thread, facts->reg) + facts->offset;
    if (facts->is_in_memory && (!shadow_covers(a, facts->size) || shadow_defined_prefix(a, facts->size) == facts->size))
        return;
    CodePoint point = thread_point_at(thread, facts->place);
    thread->point = &point;
    Shadow value;
    if (facts->is_in_memory)
        flow_read(thread->tid, a, facts->size, &value);
    else
        registers_read(thread->tid, facts->reg, facts->size, &value);
    if ((value.undefined.u64[0] | value.undefined.u64[1]) != 0)
        report_value_use(thread->tid, facts->kind == WATCH_ARGUMENT ? FINDING_ARGUMENT : FINDING_RESULT,
                         trace_at(thread->tid, &point), &value, facts->size, watch->name);
    thread->point = NULL;
}

Bool watch_needs_block_start(Addr ip) {
    for (const Watch *watch = check_is_on(CHECK_ARGUMENTS) ? watches_at(ip) : NULL; watch != NULL;
         watch = watch->also) {
        if (watch->facts.kind == WATCH_ARGUMENT)
            return True;
    }
    return False;
}

static void reads_registers(IRDirty *call) {
    call_modifies(call, ARCH_INTEGER_REGISTERS, ARCH_N_INTEGER_REGISTERS * sizeof(UWord));
}

static void watch_value(Superblock *block, const Watch *watch) {
    track_sync(block);
    IRExpr *guard = NULL;
    if (!watch->facts.is_in_memory) {
        /* VEX does not know that steps change this word, and may give its value from before them. */
        IRExpr *undefined = emit_get(block, THREAD_WORD(undefined));
        if (track_has_steps())
            undefined = track_choose(block, word(~0ULL), undefined);
        IRExpr *units = word(arch_units_in(watch->facts.reg, watch->facts.size));
        guard = emit_is_nonzero(block, emit_binary(block, Iop_And64, undefined, units));
    }
    IRDirty *call = EMIT_CALL(block, check_value, mkIRExprVec_1(word((Addr)watch)));
    call->guard = guard != NULL ? guard : call->guard;
    reads_registers(call);
    call_modifies_shadow(call);
}

static void watch_unused_stack(Superblock *block, IRExpr **arguments) {
    IRExpr *due = emit_value(block, IRExpr_Load(Iend_LE, Ity_I64, word((Addr)&lifetime_restores_due)));
    IRExpr *guard = emit_is_nonzero(block, due);
    IRDirty *call = MARK_BY_CALL(block, lifetime_on_unused_stack, arguments);
    call->guard = guard;
    reads_registers(call);
}

void watch_instruction(Superblock *block) {
    for (const Watch *watch = watches_at(block->ip); watch != NULL; watch = watch->also) {
        IRExpr **arguments = mkIRExprVec_1(word((Addr)watch));
        switch (watch->facts.kind) {
        case WATCH_PLACEMENT:
            reads_registers(MARK_BY_CALL(block, lifetime_on_placement, arguments));
            break;
        case WATCH_SCOPE:
            reads_registers(MARK_BY_CALL(block, lifetime_on_scope, arguments));
            break;
        case WATCH_RETURN:
            reads_registers(MARK_BY_CALL(block, lifetime_on_return, arguments));
            break;
        case WATCH_UNUSED_STACK:
            watch_unused_stack(block, arguments);
            break;
        case WATCH_ARGUMENT:
        case WATCH_RESULT:
            watch_value(block, watch);
            break;
        case WATCH_DESTRUCTOR: /* it may end in a tail call, so a hook waits for its return */
            break;
        }
    }
}
