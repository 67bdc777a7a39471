/* Where in the program a step is. Steps run late, so each that may need a stack carries the registers to unwind from.
 */
#ifndef UNDEFGRIND_INSTRUMENT_PLACE_H
#define UNDEFGRIND_INSTRUMENT_PLACE_H

#include "instrument/block.h"
#include "origin/site.h"
#include "shadow/thread.h"

typedef struct {
    Site site;
    Addr ip;
    const Bits *sp, *fp;
    Long sp_correction; /* undoes what the instruction has already done to the stack pointer */
} StepPlace;

void place_begin(void);

/* Call for each write of a register. */
void place_note_write(Int offset);

/* For the newest step, at the statement at hand. */
void place_fill(Block *block, StepPlace *place);

/* Makes it the running thread's point, and returns the thread's id. */
static inline ThreadId place_enter(const StepPlace *place) {
    static CodePoint point;
    point = (CodePoint){place->ip, place->sp->u64[0] + place->sp_correction, place->fp->u64[0]};
    thread_running->point = &point;
    return thread_running->tid;
}

#endif
