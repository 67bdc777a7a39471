/* Words a leak. The headline is Memcheck's, and the notes say what the blocks are. */
#ifndef UNDEFGRIND_OUTPUT_EXPLAIN_LEAK_H
#define UNDEFGRIND_OUTPUT_EXPLAIN_LEAK_H

#include "finding/leak.h"

void explain_leak(Finding *finding);

/* "4,000", or "4,000 (+2,000)" in a report of changes. */
void phrase_leak_count(Buffer *out, ULong now, ULong before, LeakChanges changes);

#endif
