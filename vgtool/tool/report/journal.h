/* The report file: whole lines of JSON, each written at once. Without --report-file, records go nowhere. */
#ifndef UNDEFGRIND_REPORT_JOURNAL_H
#define UNDEFGRIND_REPORT_JOURNAL_H

#include "report/buffer.h"

/* Opens the file that this process writes to, unless it is open already. Call it again after a fork.
   Returns 0, or the errno value. */
Int journal_open(void);

/* The expanded path, or NULL. */
const HChar *journal_path(void);

/* Starts a record's object, for the caller to add members to. */
Buffer *journal_begin(const HChar *type);

/* Ends, writes and frees the record. A failure is a fault, and the last write. */
void journal_commit(Buffer *record);

#endif
