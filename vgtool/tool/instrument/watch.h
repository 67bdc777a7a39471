/* Adds the work of --check=lifetime and --check=arguments before the instructions that have watches. */
#ifndef UNDEFGRIND_INSTRUMENT_WATCH_H
#define UNDEFGRIND_INSTRUMENT_WATCH_H

#include "base/checks.h"
#include "instrument/superblock.h"

static inline Bool watches_are_on(void) {
    return check_is_on(CHECK_LIFETIME) || check_is_on(CHECK_ARGUMENTS);
}

/* Whether arguments are checked at `ip`. If a block followed a tail call to there, VEX might drop the write of an
   argument's register. */
Bool watch_needs_block_start(Addr ip);

/* The statement at hand is the instruction's Ist_IMark. */
void watch_instruction(Superblock *block);

#endif
