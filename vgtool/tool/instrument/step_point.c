#include "instrument/step_point.h"

#include "instrument/stack.h"
#include "instrument/track.h"

/* NULL if the register has changed since it was logged. */
static const Bits *logged_sp, *logged_fp;

void step_point_begin(void) {
    logged_sp = logged_fp = NULL;
}

void step_point_note_write(Int offset) {
    if (offset == ARCH_SP)
        logged_sp = NULL;
    if (offset == ARCH_FP)
        logged_fp = NULL;
}

void step_point_fill(Superblock *block, StepPoint *place) {
    if (logged_sp == NULL)
        logged_sp = track_value(block, emit_get(block, ARCH_SP));
    if (logged_fp == NULL)
        logged_fp = track_value(block, emit_get(block, ARCH_FP));
    place->ip = block->ip;
    place->sp = logged_sp;
    place->fp = logged_fp;
    place->sp_correction = -stack_moved_by_instruction();
    track_note_memory_step();
}
