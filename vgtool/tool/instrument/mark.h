/* Emits code that makes stack memory undefined and fresh. */
#ifndef UNDEFGRIND_INSTRUMENT_MARK_H
#define UNDEFGRIND_INSTRUMENT_MARK_H

#include "instrument/superblock.h"

void mark_begin(void);

static inline Bool mark_fits_inline(Long bytes) {
    return bytes % 8 == 0 && bytes <= 256;
}

/* Emits the stores inline. `bytes` must pass mark_fits_inline, and `start` must not be a constant. */
void mark_fresh(Superblock *block, Sum start, UInt bytes);

/* Calls a function that marks any memory, and may change the activation word. */
IRDirty *mark_by_call(Superblock *block, const HChar *name, void *function, IRExpr **arguments);
#define MARK_BY_CALL(block, function, arguments) mark_by_call(block, #function, function, arguments)

#endif
