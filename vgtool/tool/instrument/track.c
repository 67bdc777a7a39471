#include "instrument/track.h"

#include "pub_tool_libcassert.h"

/* Far more than VEX can make of the instructions of one block. Only the pages that are used cost memory. */
enum { MOST_STEPS = 1 << 15 };

/* Only one block runs at a time, so all share these. */
static Shadow cells[MOST_STEPS];
static Bits values[MOST_STEPS];

static Step steps[MOST_STEPS];
static Bool is_superseded[MOST_STEPS];

static struct {
    UWord key;
    Plan *plan;
    UInt n_steps, n_cells, n_values;
    UInt n_synced;
    UInt n_at_checkpoint; /* 0 while the checkpoint word is clear */
    Bool has_memory_step; /* among those that are not synced */
    Bool has_store;       /* likewise */
    Bool always_runs;
    IRExpr *undefined; /* the sources so far, or-ed together */
    IRStmt *reset;     /* of steps_done, which matters only to a segment that is not the first */
    Bool needs_reset;
} track;

void track_begin(UWord plan_key) {
    plan_forget(plan_key);
    track = (__typeof__(track)){.key = plan_key};
}

void track_end(void) {
    tl_assert(track.n_synced == track.n_steps);
    if (track.plan != NULL)
        plan_set_steps(track.plan, steps, track.n_steps);
    if (track.reset != NULL && !track.needs_reset)
        track.reset->tag = Ist_NoOp;
}

Bool track_has_steps(void) {
    return track.n_steps != 0;
}

void track_source(Superblock *block, IRExpr *undefined) {
    if (undefined == NULL)
        track.always_runs = True;
    else if (track.undefined == NULL)
        track.undefined = undefined;
    else
        track.undefined = emit_binary(block, Iop_Or64, track.undefined, undefined);
}

IRExpr *track_choose(Superblock *block, IRExpr *if_running, IRExpr *otherwise) {
    if (track.always_runs)
        return if_running;
    tl_assert(track.undefined != NULL);
    return emit_value(block, IRExpr_ITE(emit_is_nonzero(block, track.undefined), if_running, otherwise));
}

void *track_detail(SizeT size) {
    if (track.plan == NULL)
        track.plan = plan_create(track.key);
    return plan_allocate(track.plan, size);
}

Step *track_step(Superblock *block, void (*run)(const Step *step)) {
    tl_assert(track.n_steps < MOST_STEPS);
    if (track.n_steps == 0) {
        track.reset = IRStmt_Put(THREAD_WORD(steps_done), word(0));
        emit(block, track.reset);
    }
    steps[track.n_steps] = (Step){.run = run};
    is_superseded[track.n_steps] = False;
    return &steps[track.n_steps++];
}

Step *track_extendable_step(void (*run)(const Step *step)) {
    Bool is_open = track.n_steps > track.n_synced && track.n_steps > track.n_at_checkpoint;
    return is_open && steps[track.n_steps - 1].run == run && !is_superseded[track.n_steps - 1]
               ? &steps[track.n_steps - 1]
               : NULL;
}

static const Bits *constant_bits(const IRConst *constant) {
    Bits *bits = track_detail(sizeof *bits);
    switch (constant->tag) {
    case Ico_U1:
        bits->u8[0] = constant->Ico.U1;
        break;
    case Ico_U8:
        bits->u8[0] = constant->Ico.U8;
        break;
    case Ico_U16:
        bits->u16[0] = constant->Ico.U16;
        break;
    case Ico_U32:
    case Ico_F32:
    case Ico_F32i:
        bits->u32[0] = constant->Ico.U32;
        break;
    case Ico_V128:
    case Ico_V256:
        for (UInt i = 0; i < VALUE_MAX_BYTES; i++)
            bits->u8[i] = -((constant->tag == Ico_V128 ? constant->Ico.V128 : constant->Ico.V256) >> i & 1);
        break;
    default:
        bits->u64[0] = constant->Ico.U64;
    }
    return bits;
}

static const Bits *log_value(Superblock *block, IRExpr *atom) {
    tl_assert(track.n_values < MOST_STEPS);
    Bits *slot = &values[track.n_values++];
    IRType type = typeOfIRExpr(block->out->tyenv, atom);
    if (type == Ity_I1) {
        atom = emit_unary(block, Iop_1Uto64, atom);
    } else if (type == Ity_I128) {
        emit(block, IRStmt_Store(Iend_LE, word((Addr)&slot->u64[1]), emit_unary(block, Iop_128HIto64, atom)));
        atom = emit_unary(block, Iop_128to64, atom);
    }
    emit(block, IRStmt_Store(Iend_LE, word((Addr)slot), atom));
    return slot;
}

const Bits *track_value(Superblock *block, IRExpr *atom) {
    if (atom->tag == Iex_Const)
        return constant_bits(atom->Iex.Const.con);
    if ((Int)atom->Iex.RdTmp.tmp >= block->in->tyenv->types_used)
        return log_value(block, atom);
    Temporary *temporary = block_temporary(block, atom);
    if (temporary->logged == NULL)
        temporary->logged = log_value(block, atom);
    return temporary->logged;
}

void track_operand(Superblock *block, Step *step, IRExpr *atom, Bool needs_value) {
    UInt i = step->n_operands++;
    tl_assert(i < STEP_MAX_OPERANDS);
    const Shadow *cell = track_cell(block, atom);
    step->in[i] = cell != NULL ? cell : &plan_defined_cell;
    step->in_bytes[i] = block_bytes_of(block, atom);
    step->constants |= (atom->tag == Iex_Const) << i;
    if (needs_value || atom->tag == Iex_Const)
        step->value[i] = track_value(block, atom);
}

void track_result(Superblock *block, Step *step, IRTemp temporary) {
    tl_assert(step->out == NULL && track.n_cells < MOST_STEPS);
    step->out = &cells[track.n_cells++];
    step->out_bytes = type_bytes(typeOfIRTemp(block->out->tyenv, temporary));
    block_record(block, temporary)->cell = step->out;
    block_record(block, temporary)->cell_bytes = step->out_bytes;
}

void track_note_memory_step(void) {
    track.has_memory_step = True;
}

void track_note_store(void) {
    track.has_store = True;
}

Bool track_is_pending(const Step *step) {
    return step >= steps + track.n_synced;
}

void track_supersede(const Step *step) {
    tl_assert(track_is_pending(step));
    is_superseded[step - steps] = True;
}

static IRExpr *owed_segment(Bool is_for_checkpoint) {
    UInt most_needed = is_for_checkpoint ? 0 : track.n_steps - track.n_synced;
    Segment *segment = track_detail(sizeof *segment + most_needed * sizeof *segment->needed);
    *segment = (Segment){track.plan, .first = track.n_synced, .end = track.n_steps};
    for (UInt i = track.n_synced; i < track.n_synced + most_needed; i++)
        if (!is_superseded[i])
            segment->needed[segment->n_needed++] = i;
    track.needs_reset |= track.n_synced != 0;
    return word((Addr)segment);
}

void track_sync(Superblock *block) {
    if (track.n_synced == track.n_steps)
        return;
    if (track.n_at_checkpoint != 0)
        emit(block, IRStmt_Put(THREAD_WORD(checkpoint), word(0)));
    tl_assert(track.always_runs || track.undefined != NULL);
    IRExpr *guard = track.always_runs ? NULL : emit_is_nonzero(block, track.undefined);
    IRDirty *call = EMIT_CALL(block, plan_run, mkIRExprVec_1(owed_segment(False)));
    if (guard != NULL)
        call->guard = guard;
    call_modifies_shadow(call);
    track.n_synced = track.n_steps;
    track.n_at_checkpoint = 0;
    track.has_memory_step = track.has_store = False;
}

void track_sync_stores(Superblock *block) {
    if (track.has_store)
        track_sync(block);
}

void track_sync_memory(Superblock *block) {
    if (track.has_memory_step)
        track_sync(block);
}

void track_checkpoint(Superblock *block) {
    if (track.n_steps == track.n_synced || track.n_steps == track.n_at_checkpoint)
        return;
    emit(block, IRStmt_Put(THREAD_WORD(checkpoint), owed_segment(True)));
    track.n_at_checkpoint = track.n_steps;
}
