/* The steps that copy shadow between the thread's registers and a block's temporaries. instrument/state.c adds them. */
#ifndef UNDEFGRIND_INSTRUMENT_STATE_STEPS_H
#define UNDEFGRIND_INSTRUMENT_STATE_STEPS_H

#include "arch/arch.h"
#include "instrument/plan.h"

/* The `detail` of these steps. The index into an indexed range, such as the x87 registers, is the step's value[1]. */
typedef struct {
    UInt offset, bytes;
    UInt n_elements; /* of an indexed range; else 0 */
    Int bias;
    RegisterSet units;
    Bool is_whole; /* a range that is cleared is all of its units */
} RegisterAccess;

typedef void (*StepFunction)(const Step *step);

/* These choose the quickest step for a range that is not indexed. One that is written must overlap a unit. */
StepFunction state_step_to_read(UInt offset, UInt bytes);
StepFunction state_step_to_write(UInt offset, UInt bytes);

void state_step_read_any(const Step *step);
void state_step_write_any(const Step *step);

/* Makes the range defined. */
void state_step_clear(const Step *step);

/* One step that does the work of several of those. */
const Step *state_step_for_clears(Plan *plan, const Step *const *clears, UInt count);

#endif
