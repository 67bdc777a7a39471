/* What --check=bounds adds to loads and stores. See "Bounds" in docs/architecture.md.

   A load needs no code of its own, since forbidden memory is undefined. A store is assumed to be valid, behind a guard
   that tests shadow/forbidden.h. Once that guard has failed, the store becomes a step. */
#ifndef UNDEFGRIND_INSTRUMENT_BOUNDS_TEST_H
#define UNDEFGRIND_INSTRUMENT_BOUNDS_TEST_H

#include "instrument/step_point.h"
#include "memory/bounds.h"

void bounds_test_begin(void);

/* Call just before the client's store. Returns True if it must be a step that calls bounds_test_after_store. */
Bool bounds_test_guard_store(Superblock *block, IRExpr *address, UInt bytes);

/* Makes the steps run if the range may be forbidden. */
void bounds_test_track(Superblock *block, Sum at, UInt bytes);

/* The next three are for steps, and report what is invalid. `base` is the address less its constant part. */

/* For a load with a forbidden bit. Returns whether it is invalid, in which case its value counts as defined. */
Bool bounds_test_load(StepPoint *place, Addr base, Addr a, UInt size);

/* Call once the shadow is written. */
void bounds_test_after_store(StepPoint *place, Addr base, Addr a, UInt size);

/* For the memory that one of VEX's helpers reads or writes, after its rule. Returns whether the access is invalid. */
Bool bounds_test_helper(StepPoint *place, Addr a, UInt size, Bool is_write);

#endif
