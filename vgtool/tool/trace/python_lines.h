/* Decodes co_linetable, which maps a code object's instructions to places in its source. */
#ifndef UNDEFGRIND_TRACE_PYTHON_LINES_H
#define UNDEFGRIND_TRACE_PYTHON_LINES_H

#include "trace/python.h"

typedef struct {
    const UChar *bytes;
    SizeT size;
    Int first_line;
    Bool has_columns; /* the format of 3.11 and later */
} LineTable;

/* Fills in the frame's line and span for the instruction at `offset` bytes. A table that is damaged or has no line
   there leaves them alone. */
void python_lines_locate(const LineTable *table, Int offset, PythonFrame *frame);

#endif
