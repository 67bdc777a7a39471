/* Stores and runs a block's *plan*: the steps that compute the shadow of the values that the block tracks. Generated
   code runs them in *segments* of consecutive steps, and skips every segment until it has met an undefined bit. */
#ifndef UNDEFGRIND_INSTRUMENT_PLAN_H
#define UNDEFGRIND_INSTRUMENT_PLAN_H

#include "rules/rules.h"
#include "shadow/thread.h"

typedef struct Plan Plan;

typedef struct Segment {
    Plan *plan;
    const Step *const *schedule; /* NULL until it has run often; see instrument/schedule.h */
    UInt n_runs;
    UInt first, end;
    UInt n_needed;
    UInt needed[]; /* the steps that matter if the block gets to the segment's end */
} Segment;

/* The cell of every operand that is always defined. */
extern const Shadow plan_defined_cell;

/* Frees the plan of the last translation for this key, which can no longer run. */
void plan_forget(UWord key);

Plan *plan_create(UWord key);

/* Zeroed memory that lasts as long as the plan, aligned for Bits. */
void *plan_allocate(Plan *plan, SizeT size);

void plan_set_steps(Plan *plan, const Step *steps, UInt n_steps);

/* Called from generated code. */
void plan_run(Segment *segment);

/* Runs the steps that a block owed when a fault or a failed guard ended it. */
void plan_catch_up(Thread *thread);

#endif
