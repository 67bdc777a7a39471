/* Lets a step take the stack trace of its own instruction. Steps run later than their instructions, when the
   registers have moved on, so generated code saves the stack and frame pointers for them. */
#ifndef UNDEFGRIND_INSTRUMENT_STEP_POINT_H
#define UNDEFGRIND_INSTRUMENT_STEP_POINT_H

#include "instrument/superblock.h"
#include "origin/site.h"
#include "shadow/thread.h"

typedef struct {
    Site site;
    Addr ip;
    const Bits *sp, *fp;
    Long sp_correction; /* undoes what the instruction has already done to the stack pointer */
} StepPoint;

void step_point_begin(void);

/* Call for each write of a register. */
void step_point_note_write(Int offset);

/* For the newest step, at the statement at hand. */
void step_point_fill(Superblock *block, StepPoint *place);

/* Makes it the running thread's point, and returns the thread's id. */
static inline ThreadId step_point_enter(const StepPoint *place) {
    static CodePoint point;
    point = (CodePoint){place->ip, place->sp->u64[0] + place->sp_correction, place->fp->u64[0]};
    thread_running->point = &point;
    return thread_running->tid;
}

#endif
