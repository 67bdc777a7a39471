/* The report file: whole lines of JSON, each written at once. Without --report-file, records go nowhere. */
#ifndef UNDEFGRIND_OUTPUT_REPORT_FILE_H
#define UNDEFGRIND_OUTPUT_REPORT_FILE_H

#include "base/buffer.h"

/* Opens the file that this process writes to, unless it is open already. Call it again after a fork.
   Returns 0, or the errno value. */
Int report_file_open(void);

/* The expanded path, or NULL. */
const HChar *report_file_path(void);

/* Starts a record's object, for the caller to add members to. */
Buffer *report_file_begin(const HChar *type);

/* Ends, writes and frees the record. A failure is a fault, and the last write. */
void report_file_commit(Buffer *record);

#endif
