/* Saving and restoring the x87 state. Only the condition codes and the registers can be undefined, each by itself:
   garbage in them, or in the unused parts of an image, never reaches a control word. */
#include "rules/amd64/helpers.h"

#include "shadow/shadow.h"
#include "shadow/thread.h"
#include "vgcore/client.h"

enum {
    N_REGISTERS = 8,
    REGISTER_BYTES = 8, /* VEX keeps doubles */
    SAVED_REGISTER_BYTES = 10,
    STATUS_BYTES = 2,
    STATUS_CONDITION_CODES = 0x4700,
    STATUS_TOP_SHIFT = 11,
    FXSAVE_MXCSR = 24, /* 8 bytes that are another helper's, though VEX declares them for this one too */
    FXSAVE_REGISTERS = 32,
};

/* Offsets in an image. The registers are in the order of the stack. */
static const struct {
    UChar status, registers, stride;
} layouts[] = {
    [X87_ENVIRONMENT] = {4, 0, 0},
    [X87_FSAVE] = {4, 28, 10},
    [X87_FSAVE_16] = {2, 14, 10},
    [X87_FXSAVE] = {2, FXSAVE_REGISTERS, 16},
};

static UInt register_offset(UInt top, UInt depth) {
    return ARCH_OFFSET(FPREG) + (top + depth) % N_REGISTERS * REGISTER_BYTES;
}

/* Changes the shadow of a number of `from` bytes into that of its conversion to `to` bytes. */
static void convert(Shadow *shadow, UInt from, UInt to) {
    OriginChoice choice = {0};
    origin_choice_add_value(&choice, shadow, from);
    shadow_fill(shadow, choice.reach ? 8 * to : 0, choice.origin);
}

void rule_x87_save(const Step *step) {
    ThreadId tid = thread_running->tid;
    X87Image image = step->rule->variant;
    Addr memory = dirty_memory(step);
    if (!memory)
        return;
    if (image == X87_FXSAVE) {
        shadow_mark_defined(memory, FXSAVE_MXCSR);
        shadow_mark_defined(memory + FXSAVE_REGISTERS, N_REGISTERS * layouts[image].stride);
    } else {
        rule_dirty_defined(step);
    }
    Shadow shadow;
    registers_read(tid, ARCH_OFFSET(FC3210), STATUS_BYTES, &shadow);
    shadow.undefined.u16[0] &= STATUS_CONDITION_CODES;
    flow_write(tid, memory + layouts[image].status, STATUS_BYTES, &shadow);

    UInt top = (UInt)*thread_register(thread_running, ARCH_OFFSET(FTOP));
    for (UInt depth = 0; layouts[image].stride && depth < N_REGISTERS; depth++) {
        registers_read(tid, register_offset(top, depth), REGISTER_BYTES, &shadow);
        convert(&shadow, REGISTER_BYTES, SAVED_REGISTER_BYTES);
        flow_write(tid, memory + layouts[image].registers + depth * layouts[image].stride, SAVED_REGISTER_BYTES,
                   &shadow);
    }
}

void rule_x87_restore(const Step *step) {
    ThreadId tid = thread_running->tid;
    X87Image image = step->rule->variant;
    Addr memory = dirty_memory(step);
    UShort status;
    rule_dirty_defined(step);
    if (!memory || !client_read(&status, memory + layouts[image].status, STATUS_BYTES))
        return;
    Shadow shadow;
    flow_read(tid, memory + layouts[image].status, STATUS_BYTES, &shadow);
    shadow.undefined.u16[0] &= STATUS_CONDITION_CODES;
    registers_write(tid, ARCH_OFFSET(FC3210), STATUS_BYTES, &shadow);

    for (UInt depth = 0; layouts[image].stride && depth < N_REGISTERS; depth++) {
        flow_read(tid, memory + layouts[image].registers + depth * layouts[image].stride, SAVED_REGISTER_BYTES,
                  &shadow);
        convert(&shadow, SAVED_REGISTER_BYTES, REGISTER_BYTES);
        registers_write(tid, register_offset(status >> STATUS_TOP_SHIFT, depth), REGISTER_BYTES, &shadow);
    }
}
