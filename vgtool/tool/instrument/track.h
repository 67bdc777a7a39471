/* Builds the plan (instrument/plan.h) of the block that is being translated, and emits the calls that run it. A step
   is *pending* until track_sync has emitted its call, and none may be pending at an exit. A *cell* holds the shadow
   of one temporary. */
#ifndef UNDEFGRIND_INSTRUMENT_TRACK_H
#define UNDEFGRIND_INSTRUMENT_TRACK_H

#include "instrument/plan.h"
#include "instrument/superblock.h"

void track_begin(UWord plan_key);
void track_end(void);

/* Whether the block has a step yet. Until it has, every temporary is defined. */
Bool track_has_steps(void);

/* NULL if the atom is always defined. */
static inline const Shadow *track_cell(const Superblock *block, const IRExpr *atom) {
    return atom->tag == Iex_RdTmp ? block_temporary(block, atom)->cell : NULL;
}

/* Makes the steps run from here on if the word `undefined` is not 0 at run time. With NULL they always run. */
void track_source(Superblock *block, IRExpr *undefined);

/* Emits a choice between two values, by whether steps are being run at this point. */
IRExpr *track_choose(Superblock *block, IRExpr *if_running, IRExpr *otherwise);

/* Appends a blank step, which may be filled in until the next is added. */
Step *track_step(Superblock *block, void (*run)(const Step *step));

/* The newest step, if it has this function and no exit lies between it and here; else NULL. */
Step *track_extendable_step(void (*run)(const Step *step));

/* Zeroed memory for a step's detail. */
void *track_detail(SizeT size);

void track_operand(Superblock *block, Step *step, IRExpr *atom, Bool needs_value);
void track_result(Superblock *block, Step *step, IRTemp temporary);

/* Where steps find the value of an atom, which may be one that the instrumenter made. */
const Bits *track_value(Superblock *block, IRExpr *atom);

/* The newest step depends on the shadow of memory, or on the stack. */
void track_note_memory_step(void);

/* It also writes the shadow of memory. */
void track_note_store(void);

Bool track_is_pending(const Step *step);

/* A later step undoes all that this pending one does. It runs only if the block ends between them. */
void track_supersede(const Step *step);

/* Runs the steps so far. Needed before each exit, and before anything else looks at what they write. */
void track_sync(Superblock *block);

/* Needed before the shadow of memory changes, or another activation begins. */
void track_sync_memory(Superblock *block);

/* Needed before a guard reads the shadow of memory. */
void track_sync_stores(Superblock *block);

/* Needed before anything that may end the block otherwise: a guard, or an access that can fault. */
void track_checkpoint(Superblock *block);

#endif
