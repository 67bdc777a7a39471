#include "instrument/state.h"

#include "base/bytes.h"
#include "instrument/speculation.h"
#include "instrument/state_steps.h"
#include "instrument/track.h"
#include "pub_tool_libcassert.h"

enum { MOST_OPEN_WRITES = 32 };

static struct {
    RegisterSet tracked; /* on entry */
    RegisterSet touched;
    IRConst *guarded_units, *source_units; /* filled in by state_end */
    IRStmt *guard;
    const Step *writes[MOST_OPEN_WRITES]; /* that nothing has read yet */
    UInt n_writes;
    Bool any_undefined;
    UChar may_be_undefined[ARCH_STATE_BYTES];
} state;

void state_note_written(UInt offset, UInt bytes) {
    tl_assert(offset + bytes <= ARCH_STATE_BYTES);
    state.any_undefined = True;
    for (UInt at = offset; at < offset + bytes; at++)
        state.may_be_undefined[at] = arch_units_in(at, 1) != 0;
}

static IRExpr *emit_units_undefined(Superblock *block, IRConst **units) {
    *units = IRConst_U64(0);
    return emit_binary(block, Iop_And64, emit_get(block, THREAD_WORD(undefined)), IRExpr_Const(*units));
}

/* Once one register has been undefined here, those of its kind that the block only overwrites are tracked too: they
   cost little while they are defined, and each would cost a restart otherwise. */
void state_begin(Superblock *block, Bool tracks_all) {
    if (state.any_undefined)
        bytes_fill(state.may_be_undefined, False, sizeof state.may_be_undefined);
    state.any_undefined = False;
    state.touched = 0;
    state.n_writes = 0;
    state.guard = NULL;
    state.source_units = NULL;
    state.tracked = tracks_all ? ~0ULL : speculation_undefined_registers(block->entry);
    if (state.tracked != ~0ULL)
        state.guard = speculation_emit_guard(block, GUARD_REGISTERS, emit_units_undefined(block, &state.guarded_units));
    if (state.tracked == 0)
        return;
    state.tracked |= arch_units_like(state.tracked & block->units_used) & ~block->units_read;
    track_source(block, emit_units_undefined(block, &state.source_units));
    for (UInt unit = 0; unit < ARCH_N_UNITS; unit++)
        if (state.tracked >> unit & 1)
            bytes_fill(state.may_be_undefined + arch_units[unit].offset, True, arch_units[unit].bytes);
    state.any_undefined = True;
}

void state_end(void) {
    if (state.source_units != NULL)
        state.source_units->Ico.U64 = state.touched & state.tracked;
    if (state.guard == NULL)
        return;
    state.guarded_units->Ico.U64 = state.touched & ~state.tracked;
    if (state.guarded_units->Ico.U64 == 0)
        state.guard->tag = Ist_NoOp;
}

/* Returns whether the range may hold undefined bits. */
static Bool touch(UInt offset, UInt bytes) {
    state.touched |= arch_units_in(offset, bytes);
    for (UInt at = offset; state.any_undefined && at < offset + bytes && at < ARCH_STATE_BYTES; at++)
        if (state.may_be_undefined[at])
            return True;
    return False;
}

/* Drops the open writes that the range overlaps. Those that a write covers are superseded. */
static void close_writes(UInt offset, UInt bytes, Bool is_write) {
    for (UInt i = state.n_writes; i-- > 0;) {
        const Step *step = state.writes[i];
        const RegisterAccess *access = step->detail;
        Bool overlaps = access->offset < offset + bytes && offset < access->offset + access->bytes;
        Bool is_covered = access->offset >= offset && access->offset + access->bytes <= offset + bytes;
        if (track_is_pending(step) && is_write && is_covered)
            track_supersede(step);
        if (!track_is_pending(step) || (is_write ? is_covered : overlaps))
            state.writes[i] = state.writes[--state.n_writes];
    }
}

static Step *open_write(Step *step) {
    if (state.n_writes < MOST_OPEN_WRITES)
        state.writes[state.n_writes++] = step;
    return step;
}

static Step *add_access(Superblock *block, StepFunction run, UInt offset, UInt bytes) {
    Step *step = track_step(block, run);
    step->role = STEP_WRITES_REGISTER;
    RegisterAccess *access = step->detail = track_detail(sizeof *access);
    *access = (RegisterAccess){.offset = offset, .bytes = bytes, .units = arch_units_in(offset, bytes)};
    return step;
}

static UInt array_bytes(const IRRegArray *array) {
    return array->nElems * sizeofIRType(array->elemTy);
}

static Step *add_indexed(Superblock *block, StepFunction run, const IRRegArray *array, IRExpr *index, Int bias) {
    Step *step = add_access(block, run, array->base, array_bytes(array));
    RegisterAccess *access = step->detail;
    access->n_elements = array->nElems;
    access->bias = bias;
    step->value[1] = track_value(block, index);
    return step;
}

static void make_read(Superblock *block, Step *step, IRTemp result) {
    step->role = STEP_READS_REGISTER;
    track_result(block, step, result);
}

void state_read(Superblock *block, IRTemp result, const IRExpr *read) {
    if (read->tag == Iex_GetI) {
        const IRRegArray *array = read->Iex.GetI.descr;
        close_writes(array->base, array_bytes(array), False);
        if (touch(array->base, array_bytes(array)))
            make_read(block, add_indexed(block, state_step_read_any, array, read->Iex.GetI.ix, read->Iex.GetI.bias),
                      result);
        return;
    }
    UInt offset = read->Iex.Get.offset;
    UInt bytes = sizeofIRType(read->Iex.Get.ty);
    if (!touch(offset, bytes))
        return;
    close_writes(offset, bytes, False);
    make_read(block, add_access(block, state_step_to_read(offset, bytes), offset, bytes), result);
}

/* The words of the flags are written one after the other, and so are the halves of a vector. */
static void clear(Superblock *block, UInt offset, UInt bytes) {
    const Step *previous = track_extendable_step(state_step_clear);
    RegisterAccess *access = previous != NULL ? previous->detail : NULL;
    if (access == NULL || access->offset + access->bytes != offset) {
        access = open_write(add_access(block, state_step_clear, offset, bytes))->detail;
    } else {
        access->bytes += bytes;
        access->units |= arch_units_in(offset, bytes);
    }
    access->is_whole = arch_fills_units(access->offset, access->bytes);
}

void state_write(Superblock *block, Int offset, IRExpr *data) {
    UInt bytes = block_bytes_of(block, data);
    Bool is_tracked = track_cell(block, data) != NULL;
    if ((!touch(offset, bytes) && !is_tracked) || arch_units_in(offset, bytes) == 0)
        return;
    close_writes(offset, bytes, True);
    if (is_tracked)
        track_operand(block, open_write(add_access(block, state_step_to_write(offset, bytes), offset, bytes)), data,
                      False);
    else
        clear(block, offset, bytes);
    bytes_fill(state.may_be_undefined + offset, is_tracked, bytes);
    state.any_undefined = True;
}

void state_write_indexed(Superblock *block, const IRPutI *write) {
    const IRRegArray *array = write->descr;
    Bool is_tracked = track_cell(block, write->data) != NULL;
    if ((!touch(array->base, array_bytes(array)) && !is_tracked) || arch_units_in(array->base, 1) == 0)
        return;
    track_operand(block, add_indexed(block, state_step_write_any, array, write->ix, write->bias), write->data, False);
    state_note_written(array->base, array_bytes(array));
}
