/* Runs the searches for leaks, and writes their loss records and summaries. Call these only with --check=leaks. */
#ifndef UNDEFGRIND_OUTPUT_LEAK_CHECK_H
#define UNDEFGRIND_OUTPUT_LEAK_CHECK_H

#include "finding/leak.h"
#include "leaks/options.h"

/* What the options ask of a search. In a summary, no record is shown or is an error. */
LeakQuery leak_query_for(ThreadId tid, LeakCheckMode mode, LeakChanges changes);

void leak_check(const LeakQuery *query);

void leak_check_at_exit(void);

/* Makes findings of what was lost since the last search, for the current scope. Prints nothing. */
void leak_check_for_scope(ThreadId tid);

/* Of the last search that had a summary. */
const LeakTotals *leak_check_totals(void);

#endif
