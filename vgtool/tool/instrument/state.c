#include "instrument/state.h"

#include "amd64/bytes.h"
#include "instrument/guess.h"
#include "instrument/track.h"
#include "shadow/registers.h"

typedef struct {
    UInt offset;
    UInt n_elements; /* of an indexed range */
    Int bias;
    RegisterSet units;
} Access;

static struct {
    RegisterSet tracked; /* on entry */
    RegisterSet touched;
    IRConst *guarded_units, *source_units; /* known only at the end */
    IRStmt *guard;
    Bool any_undefined;
    UChar may_be_undefined[ARCH_STATE_BYTES];
} state;

static void read_words(const Step *step) {
    const RegisterFile *file = &thread_running->registers;
    UInt offset = ((const Access *)step->detail)->offset;
    step->out->undefined = (Bits){{0}};
    for (UInt i = 0; i < step->out_bytes / 8U; i++) {
        step->out->undefined.u64[i] = ((const ULong *)(file->undefined + offset))[i];
        ((Bytes16 *)step->out->origin)[i] = ((const Bytes16 *)&file->origin[offset / 4])[i];
    }
}

/* Writes whole units, which all have `n_words` words. */
static inline void write_units(const Step *step, UInt n_units, UInt n_words) {
    Thread *thread = thread_running;
    const Access *access = step->detail;
    RegisterSet undefined = thread->words->undefined & ~access->units;
    RegisterSet rest = access->units;
    for (UInt unit = 0, i = 0; unit < n_units; unit++, rest &= rest - 1) {
        ULong any = 0;
        for (; i < (unit + 1) * n_words; i++) {
            any |= ((ULong *)(thread->registers.undefined + access->offset))[i] = step->in[0]->undefined.u64[i];
            ((Bytes16 *)&thread->registers.origin[access->offset / 4])[i] = ((const Bytes16 *)step->in[0]->origin)[i];
        }
        undefined |= any != 0 ? rest & -rest : 0;
    }
    thread->words->undefined = undefined;
}

static void write_integer(const Step *step) {
    write_units(step, 1, 1);
}

static void write_half_vector(const Step *step) {
    write_units(step, 1, 2);
}

static void write_vector(const Step *step) {
    write_units(step, 2, 2);
}

static void write_part_of_unit(const Step *step) {
    Thread *thread = thread_running;
    const Access *access = step->detail;
    UInt *bits = (UInt *)(thread->registers.undefined + access->offset);
    UInt was = 0;
    UInt is = 0;
    for (UInt i = 0; i < step->in_bytes[0] / 4U; i++) {
        was |= bits[i];
        is |= bits[i] = step->in[0]->undefined.u32[i];
        thread->registers.origin[access->offset / 4 + i] = step->in[0]->origin[i];
    }
    if (is != 0)
        thread->words->undefined |= access->units;
    else if (was != 0)
        registers_recount(thread, access->units);
}

static UInt offset_of(const Step *step, UInt bytes) {
    const Access *access = step->detail;
    if (access->n_elements == 0)
        return access->offset;
    return access->offset + (step->value[1]->u32[0] + access->bias) % access->n_elements * bytes;
}

static void read_any(const Step *step) {
    registers_read(thread_running->tid, offset_of(step, step->out_bytes), step->out_bytes, step->out);
}

static void write_any(const Step *step) {
    registers_write(thread_running->tid, offset_of(step, step->in_bytes[0]), step->in_bytes[0], step->in[0]);
}

void state_note_written(UInt offset, UInt bytes) {
    state.any_undefined = True;
    for (UInt at = offset; at < offset + bytes; at++)
        state.may_be_undefined[at] = arch_units_in(at, 1) != 0;
}

static IRExpr *emit_units_undefined(Block *block, IRConst **units) {
    *units = IRConst_U64(0);
    return emit_binary(block, Iop_And64, emit_get(block, THREAD_WORD(undefined)), IRExpr_Const(*units));
}

/* Once one register has been undefined here, those that the block only overwrites are tracked too: they cost nothing
   while they are defined, and each would cost a restart otherwise. */
void state_begin(Block *block, Bool tracks_all) {
    if (state.any_undefined)
        bytes_fill(state.may_be_undefined, False, sizeof state.may_be_undefined);
    state.any_undefined = False;
    state.touched = 0;
    state.guard = NULL;
    state.source_units = NULL;
    state.tracked = tracks_all ? ~0ULL : guess_undefined_registers(block->entry);
    if (state.tracked != ~0ULL)
        state.guard = guess_emit_guard(block, GUARD_REGISTERS, emit_units_undefined(block, &state.guarded_units));
    if (state.tracked == 0)
        return;
    state.tracked |= ~block->units_read;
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

static Step *add_access(Block *block, void (*run)(const Step *step), UInt offset, UInt bytes) {
    Step *step = track_step(block, run);
    Access *access = step->detail = track_detail(sizeof *access);
    *access = (Access){.offset = offset, .units = arch_units_in(offset, bytes)};
    return step;
}

static UInt array_bytes(const IRRegArray *array) {
    return array->nElems * sizeofIRType(array->elemTy);
}

static Step *add_indexed(Block *block, void (*run)(const Step *step), const IRRegArray *array, IRExpr *index, Int bias) {
    Step *step = add_access(block, run, array->base, array_bytes(array));
    Access *access = step->detail;
    access->n_elements = array->nElems;
    access->bias = bias;
    step->value[1] = track_value(block, index);
    return step;
}

void state_read(Block *block, IRTemp result, const IRExpr *read) {
    if (read->tag == Iex_GetI) {
        const IRRegArray *array = read->Iex.GetI.descr;
        if (touch(array->base, array_bytes(array)))
            track_result(block, add_indexed(block, read_any, array, read->Iex.GetI.ix, read->Iex.GetI.bias), result);
        return;
    }
    UInt offset = read->Iex.Get.offset;
    UInt bytes = sizeofIRType(read->Iex.Get.ty);
    if (touch(offset, bytes))
        track_result(block, add_access(block, (offset | bytes) % 8 == 0 ? read_words : read_any, offset, bytes), result);
}

static void (*writer_for(UInt offset, UInt bytes))(const Step *step) {
    RegisterRange unit = arch_units[__builtin_ctzll(arch_units_in(offset, bytes))];
    if (unit.offset == offset && unit.bytes == 8 && bytes == 8)
        return write_integer;
    if (unit.offset == offset && unit.bytes == 16 && bytes >= 16)
        return bytes == 16 ? write_half_vector : write_vector;
    return (offset | bytes) % 4 == 0 && offset + bytes <= unit.offset + unit.bytes ? write_part_of_unit : write_any;
}

void state_write(Block *block, Int offset, IRExpr *data) {
    UInt bytes = block_bytes_of(block, data);
    Bool is_tracked = track_cell(block, data) != NULL;
    if ((!touch(offset, bytes) && !is_tracked) || arch_units_in(offset, bytes) == 0)
        return;
    track_operand(block, add_access(block, writer_for(offset, bytes), offset, bytes), data, False);
    bytes_fill(state.may_be_undefined + offset, is_tracked, bytes);
    state.any_undefined = True;
}

void state_write_indexed(Block *block, const IRPutI *write) {
    const IRRegArray *array = write->descr;
    Bool is_tracked = track_cell(block, write->data) != NULL;
    if ((!touch(array->base, array_bytes(array)) && !is_tracked) || arch_units_in(array->base, 1) == 0)
        return;
    track_operand(block, add_indexed(block, write_any, array, write->ix, write->bias), write->data, False);
    state_note_written(array->base, array_bytes(array));
}
