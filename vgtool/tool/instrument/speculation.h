/* Code is first translated on the assumption that its data is defined, with *guards* that test this. When a guard
   fails, this module notes what must be tracked there, and starts the instruction again in a new translation. */
#ifndef UNDEFGRIND_INSTRUMENT_SPECULATION_H
#define UNDEFGRIND_INSTRUMENT_SPECULATION_H

#include "instrument/superblock.h"
#include "shadow/thread.h"

/* --speculate */
extern Bool speculation_enabled;

typedef enum {
    LOAD_ASSUMED,       /* and its guard may cover later loads too */
    LOAD_ASSUMED_ALONE, /* such a guard has failed */
    LOAD_TRACKED,
} LoadSpeculation;

LoadSpeculation speculation_for_loads(Addr ip);

/* The registers that a block which starts at `ip` has found undefined. */
RegisterSet speculation_undefined_registers(Addr ip);

/* Whether the instruction at `ip` has met undefined data, or is not assumed to be free of it. */
Bool speculation_has_failed_at(Addr ip);

typedef enum { GUARD_REGISTERS, GUARD_LOADS, GUARD_ONE_LOAD } GuardKind;

/* Whether a guard may stand at the statement at hand. */
Bool speculation_can_restart(const Superblock *block);

/* Restarts the instruction at block->ip if `undefined` is not 0. */
IRStmt *speculation_emit_guard(Superblock *block, GuardKind kind, IRExpr *undefined);

/* Call whenever generated code has stopped, once the plan has caught up. */
void speculation_restart_if_wrong(Thread *thread);

/* A restart makes the core discard the instruction's translations. Says whether this is that discard. */
Bool speculation_claim_discard(Addr start, SizeT size);

/* The code in the range has changed, so its corrections no longer apply. */
void speculation_forget(Addr start, SizeT size);

#endif
