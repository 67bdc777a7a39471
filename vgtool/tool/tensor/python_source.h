/* Python source files, each read once, when a report first needs it. */
#ifndef UNDEFGRIND_TENSOR_PYTHON_SOURCE_H
#define UNDEFGRIND_TENSOR_PYTHON_SOURCE_H

#include "pub_tool_basics.h"

typedef struct {
    const HChar *text; /* without a byte order mark, and with "\n" for every line end */
    /* As long as `text`, but only statements end in "\n" (also in place of ";"), comments and continuations are spaces,
       and the insides of strings are underscores. */
    const HChar *skeleton;
    UInt n_lines;
    const UInt *line_starts; /* line n begins at [n - 1]; [n_lines] is the size */
} PythonSource;

/* `path` is interned. Returns NULL if it cannot be read. */
const PythonSource *python_source(const HChar *path);

#endif
