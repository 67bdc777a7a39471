/* Skips a run of rules whose result can be told from an earlier run.

   A loop over an undefined array applies the same rules to the same undefined bits again and again, and only the
   positions in the origins advance. No rule looks at a position except to compare it with another. So if every input
   is as it was in a recorded run, but for one distance that all positions have advanced by, then so is every output. */
#ifndef UNDEFGRIND_INSTRUMENT_REPLAY_H
#define UNDEFGRIND_INSTRUMENT_REPLAY_H

#include "instrument/plan.h"

/* One step that does the work of `steps`, which are all STEP_PURE. It writes only the results of those for which
   is_output is set. Returns NULL if it would not be quicker than they are. */
const Step *replay_create(Plan *plan, const Step *const *steps, const Bool *is_output, UInt n_steps);

#endif
