#include "instrument/compute.h"

#include "pub_tool_libcassert.h"

#include "instrument/bounds_test.h"
#include "instrument/check.h"
#include "instrument/defined_ranges.h"
#include "instrument/stack.h"
#include "instrument/state.h"
#include "instrument/step_point.h"
#include "instrument/track.h"
#include "shadow/shadow.h"
#include "vgcore/debuginfo.h"

typedef struct {
    IRExpr *atoms[STEP_MAX_OPERANDS];
    UInt count;
} Operands;

typedef struct {
    HelperEffects effects; /* first, as the rule takes the detail for it */
    StepPoint place;
    const Bits *guard;
} Helper;

static Operands listed(IRExpr *const *arguments) {
    Operands operands = {.count = 0};
    for (; *arguments != NULL; arguments++) {
        tl_assert(operands.count < STEP_MAX_OPERANDS);
        operands.atoms[operands.count++] = is_IRExpr_VECRET_or_GSPTR(*arguments) ? word(0) : *arguments;
    }
    return operands;
}

/* *op is Iop_INVALID for what is not an operation. */
static Operands operands_of(const IRExpr *expression, IROp *op) {
    *op = Iop_INVALID;
    switch (expression->tag) {
    case Iex_Unop:
        *op = expression->Iex.Unop.op;
        return (Operands){{expression->Iex.Unop.arg}, 1};
    case Iex_Binop:
        *op = expression->Iex.Binop.op;
        return (Operands){{expression->Iex.Binop.arg1, expression->Iex.Binop.arg2}, 2};
    case Iex_Triop: {
        const IRTriop *triop = expression->Iex.Triop.details;
        *op = triop->op;
        return (Operands){{triop->arg1, triop->arg2, triop->arg3}, 3};
    }
    case Iex_Qop: {
        const IRQop *qop = expression->Iex.Qop.details;
        *op = qop->op;
        return (Operands){{qop->arg1, qop->arg2, qop->arg3, qop->arg4}, 4};
    }
    case Iex_ITE:
        return (Operands){{expression->Iex.ITE.cond, expression->Iex.ITE.iftrue, expression->Iex.ITE.iffalse}, 3};
    case Iex_CCall:
        return listed(expression->Iex.CCall.args);
    default:
        return (Operands){.count = 0};
    }
}

static Step *add_step(Superblock *block, const Rule *rule, const Operands *operands) {
    Step *step = track_step(block, rule->run);
    step->rule = rule;
    for (UInt i = 0; i < operands->count; i++)
        track_operand(block, step, operands->atoms[i], rule->needs_values >> i & 1);
    step->same_01 = operands->count >= 2 && operands->atoms[0]->tag == Iex_RdTmp &&
                    eqIRAtom(operands->atoms[0], operands->atoms[1]);
    return step;
}

static void alias(Superblock *block, IRTemp result, const IRExpr *atom) {
    block->temporaries[result].cell = block_temporary(block, atom)->cell;
    block->temporaries[result].cell_bytes = block_temporary(block, atom)->cell_bytes;
}

static Bool can_alias(const Superblock *block, const Rule *rule, const IRExpr *atom) {
    return rule->alias == ALIAS_LOW_PART || (rule->alias == ALIAS_ZERO_EXTEND &&
                                             block_temporary(block, atom)->cell_bytes <= block_bytes_of(block, atom));
}

/* Whether a compare-and-swap took place is no choice of the program's: the flags that it sets say so again. */
static Bool tests_swap(IROp op) {
    return op >= Iop_CasCmpEQ8 && op <= Iop_CasCmpNE64;
}

static const IRExpr *definition_of(const void *block, IRTemp temporary) {
    return block_record(block, temporary)->definition;
}

void compute_shadow(Superblock *block, IRTemp result, const IRExpr *expression) {
    if (!track_has_steps())
        return;
    if (expression->tag == Iex_RdTmp)
        alias(block, result, expression);
    IROp op;
    Operands operands = operands_of(expression, &op);
    Bool any_tracked = False;
    for (UInt i = 0; i < operands.count; i++)
        any_tracked |= track_cell(block, operands.atoms[i]) != NULL;
    if (!any_tracked || tests_swap(op))
        return;
    const IRCallee *callee = expression->tag == Iex_CCall ? expression->Iex.CCall.cee : NULL;
    /* Memcheck replaces the loader's string functions from the start. Here they run until the preload is loaded. */
    Bool is_strict = rules_are_strict && !core_is_in_loader(block->ip);
    const Rule *idiom = is_strict ? NULL : rule_for_idiom(expression, &(Definitions){definition_of, block});
    const Rule *rule = idiom != NULL       ? idiom
                       : op != Iop_INVALID ? rule_for_op(op)
                       : callee != NULL    ? rule_for_pure_helper(callee->name)
                                           : rule_for_choice();
    if (operands.count == 1 && !is_strict && can_alias(block, rule, operands.atoms[0])) {
        alias(block, result, operands.atoms[0]);
        return;
    }
    Step *step = add_step(block, rule, &operands);
    step->detail = callee != NULL ? callee->addr : NULL;
    step->role = callee != NULL ? STEP_OTHER : STEP_PURE;
    if (is_strict)
        rule_make_strict(step, typeOfIRTemp(block->out->tyenv, result), callee);
    track_result(block, step, result);
}

IRExpr *compute_scratch(Superblock *block, IRExpr *expression) {
    IRExpr *atom = emit_value(block, expression);
    block->scratch = atom->Iex.RdTmp.tmp;
    *block_temporary(block, atom) = (Temporary){.sum = {block->scratch, 0}};
    compute_shadow(block, block->scratch, expression);
    return atom;
}

static void run_helper(const Step *step) {
    Helper *helper = step->detail;
    const HelperEffects *effects = &helper->effects;
    if ((helper->guard->u8[0] & 1) &&
        (effects->memory_effect == Ifx_None || shadow_covers(effects->address->u64[0], effects->memory_bytes))) {
        step_point_enter(&helper->place);
        step->rule->run(step);
        if (check_is_on(CHECK_BOUNDS) && effects->memory_effect != Ifx_None &&
            bounds_test_helper(&helper->place, effects->address->u64[0], effects->memory_bytes,
                               effects->memory_effect != Ifx_Read) &&
            step->out != NULL)
            step->out->undefined = (Bits){{0}};
    } else if (step->out != NULL) {
        step->out->undefined = (Bits){{0}};
    }
}

static void list_registers(HelperEffects *effects, const IRDirty *call) {
    for (Int i = 0; i < call->nFxState; i++) {
        for (UInt repeat = 0; repeat <= call->fxState[i].nRepeats; repeat++) {
            UInt n = effects->n_registers++;
            tl_assert(n < sizeof effects->registers / sizeof *effects->registers);
            effects->registers[n].effect = call->fxState[i].fx;
            effects->registers[n].offset = call->fxState[i].offset + repeat * call->fxState[i].repeatLen;
            effects->registers[n].bytes = call->fxState[i].size;
            if (call->fxState[i].fx != Ifx_Read)
                state_note_written(effects->registers[n].offset, effects->registers[n].bytes);
        }
    }
}

/* Dirty helpers are rare and slow, so their steps always run. */
void compute_helper(Superblock *block, IRStmt *statement) {
    const IRDirty *call = statement->Ist.Dirty.details;
    if (call->mFx != Ifx_None) {
        check_address(block, call->mAddr);
        stack_note_access(block, call->mAddr);
    }
    Operands operands = listed(call->args);
    Step *step = add_step(block, rule_for_dirty_helper(call->cee->name), &operands);
    step->run = run_helper;
    if (call->tmp != IRTemp_INVALID)
        track_result(block, step, call->tmp);
    Helper *helper = step->detail = track_detail(sizeof *helper);
    step_point_fill(block, &helper->place);
    helper->guard = track_value(block, call->guard);
    list_registers(&helper->effects, call);
    helper->effects.memory_effect = call->mFx;
    if (call->mFx != Ifx_None) {
        helper->effects.memory_bytes = call->mSize;
        helper->effects.address = track_value(block, call->mAddr);
        defined_ranges_clear();
    }
    track_source(block, NULL);
    track_sync(block);
    emit(block, statement);
}
