#include "instrument/state_steps.h"

#include "base/bytes.h"
#include "shadow/thread.h"
#include "pub_tool_libcassert.h"

static inline void read_words(const Step *step, UInt n_words) {
    const RegisterFile *file = &thread_running->registers;
    UInt offset = ((const RegisterAccess *)step->detail)->offset;
    Bytes16 *bits = (Bytes16 *)&step->out->undefined;
    const UChar *from = file->undefined + offset;
    bits[0] = n_words == 1 ? (Bytes16){*(const ULong *)from, 0} : ((const Bytes16 *)from)[0];
    bits[1] = n_words == 4 ? ((const Bytes16 *)from)[1] : (Bytes16){0, 0};
    for (UInt i = 0; i < n_words; i++)
        ((Bytes16 *)step->out->origin)[i] = ((const Bytes16 *)&file->origin[offset / 4])[i];
}

static void read_integer(const Step *step) {
    read_words(step, 1);
}

static void read_half_vector(const Step *step) {
    read_words(step, 2);
}

static void read_vector(const Step *step) {
    read_words(step, 4);
}

/* Writes whole units, which all have `n_words` words. */
static inline void write_units(const Step *step, UInt n_units, UInt n_words) {
    Thread *thread = thread_running;
    const RegisterAccess access = *(const RegisterAccess *)step->detail;
    const Shadow *in = step->in[0];
    RegisterSet undefined = thread->words->undefined & ~access.units;
    RegisterSet rest = access.units;
#pragma GCC unroll 2
    for (UInt first = 0; first < n_units * n_words; first += n_words, rest &= rest - 1) {
        UChar *bits = thread->registers.undefined + access.offset + 8 * first;
        Bytes16 value = n_words == 1 ? (Bytes16){in->undefined.u64[0], 0} : *(const Bytes16 *)&in->undefined.u64[first];
        if (n_words == 1)
            *(ULong *)bits = value[0];
        else
            *(Bytes16 *)bits = value;
        if ((value[0] | value[1]) == 0)
            continue;
        undefined |= rest & -rest;
        for (UInt i = first; i < first + n_words; i++)
            ((Bytes16 *)&thread->registers.origin[access.offset / 4])[i] = ((const Bytes16 *)in->origin)[i];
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
    const RegisterAccess *access = step->detail;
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
    const RegisterAccess *access = step->detail;
    if (access->n_elements == 0)
        return access->offset;
    return access->offset + (step->value[1]->u32[0] + access->bias) % access->n_elements * bytes;
}

void state_step_read_any(const Step *step) {
    registers_read(thread_running->tid, offset_of(step, step->out_bytes), step->out_bytes, step->out);
}

void state_step_write_any(const Step *step) {
    registers_write(thread_running->tid, offset_of(step, step->in_bytes[0]), step->in_bytes[0], step->in[0]);
}

void state_step_clear(const Step *step) {
    const RegisterAccess *access = step->detail;
    Thread *thread = thread_running;
    if (!(thread->words->undefined & access->units))
        return;
    bytes_fill(thread->registers.undefined + access->offset, 0, access->bytes);
    if (access->is_whole)
        thread->words->undefined &= ~access->units;
    else
        registers_recount(thread, access->units);
}

typedef struct {
    Step step;
    RegisterSet units;
    UInt count;
    const Step *clears[];
} Clears;

static void clear_several(const Step *step) {
    const Clears *all = (const Clears *)step;
    for (UInt i = 0; (thread_running->words->undefined & all->units) && i < all->count; i++)
        state_step_clear(all->clears[i]);
}

const Step *state_step_for_clears(Plan *plan, const Step *const *clears, UInt count) {
    if (count == 1)
        return clears[0];
    Clears *all = plan_allocate(plan, sizeof *all + count * sizeof(Step *));
    all->step.run = clear_several;
    for (; all->count < count; all->count++) {
        all->clears[all->count] = clears[all->count];
        all->units |= ((const RegisterAccess *)clears[all->count]->detail)->units;
    }
    return &all->step;
}

static void read_slot(const Step *step) {
    const RegisterFile *file = &thread_running->registers;
    UInt offset = ((const RegisterAccess *)step->detail)->offset;
    ((Bytes16 *)&step->out->undefined)[0] = (Bytes16){*(const UInt *)(file->undefined + offset), 0};
    ((Bytes16 *)&step->out->undefined)[1] = (Bytes16){0, 0};
    step->out->origin[0] = file->origin[offset / 4];
}

/* The low byte or half of a slot, whose other bytes are usually defined. */
static void write_part_of_slot(const Step *step) {
    Thread *thread = thread_running;
    const RegisterAccess *access = step->detail;
    UInt *bits = (UInt *)(thread->registers.undefined + access->offset);
    UInt undefined = step->in[0]->undefined.u32[0] & ((1U << 8 * access->bytes) - 1);
    if (undefined == 0 || *bits >> 8 * access->bytes != 0) {
        state_step_write_any(step);
        return;
    }
    *bits = undefined;
    thread->registers.origin[access->offset / 4] = step->in[0]->origin[0];
    thread->words->undefined |= access->units;
}

StepFunction state_step_to_read(UInt offset, UInt bytes) {
    if (offset % 4 == 0 && bytes == 4)
        return read_slot;
    if ((offset | bytes) % 8 != 0)
        return state_step_read_any;
    return bytes == 8 ? read_integer : bytes == 16 ? read_half_vector : read_vector;
}

StepFunction state_step_to_write(UInt offset, UInt bytes) {
    tl_assert(arch_units_in(offset, bytes) != 0);
    RegisterRange unit = arch_units[__builtin_ctzll(arch_units_in(offset, bytes))];
    if (offset % 4 == 0 && bytes < 4)
        return write_part_of_slot;
    if (unit.offset == offset && unit.bytes == 8 && bytes == 8)
        return write_integer;
    if (unit.offset == offset && unit.bytes == 16 && bytes >= 16)
        return bytes == 16 ? write_half_vector : write_vector;
    return (offset | bytes) % 4 == 0 && offset + bytes <= unit.offset + unit.bytes ? write_part_of_unit
                                                                                   : state_step_write_any;
}
