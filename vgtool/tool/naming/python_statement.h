/* What the source files say about Python frames. The describer reads them, so ask only when there is a finding. */
#ifndef UNDEFGRIND_NAMING_PYTHON_STATEMENT_H
#define UNDEFGRIND_NAMING_PYTHON_STATEMENT_H

#include "naming/protocol.h"
#include "trace/python.h"

/* Without the source, or without the describer, both strings are NULL and the mark is the line's number. */
typedef struct {
    const HChar *line;   /* without its indentation and line end */
    const HChar *target; /* for GOES_TO_TARGET, as in "bias" or "self.weight" */
    PythonFacts facts;
} PythonStatement;

/* Never NULL. The result lives for the whole run. */
const PythonStatement *python_statement(const PythonFrame *frame);

/* The target that receives the value being computed, in the innermost frame or through `return` in a caller; or NULL.
   Clears *certain where the target may instead hold something that is made from the value. */
const HChar *python_assignment_target(const PythonStack *stack, Bool *certain);

/* What release 0.1.0 answered. It gave that name to a library's temporary values too. */
const HChar *python_assignment_target_v1(const PythonStack *stack);

#endif
