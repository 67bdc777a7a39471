/* Rearranges the steps of a segment that runs often, so that it does the same work sooner. Steps whose results nothing
   reads are dropped, rules are gathered into replays (instrument/replay.h), and one step clears all registers. */
#ifndef UNDEFGRIND_INSTRUMENT_SCHEDULE_H
#define UNDEFGRIND_INSTRUMENT_SCHEDULE_H

#include "instrument/plan.h"

/* `steps` are all of the plan's. The result ends with NULL, and lasts as long as the plan. */
const Step *const *schedule_create(const Segment *segment, const Step *steps, UInt n_steps);

#endif
