/* Reads the Python part of a stack trace: the file, function and line of each frame. Everything returned here lives
   for the whole run, and equal strings are equal pointers. */
#ifndef UNDEFGRIND_TRACE_PYTHON_H
#define UNDEFGRIND_TRACE_PYTHON_H

#include "trace/trace.h"

/* Strings are UTF-8, but for bytes of a path that never were. */
typedef struct {
    const HChar *file; /* as the code object has it: a path, or something like "<string>" */
    const HChar *function;
    UInt line;       /* 0 if unknown */
    Bool is_library; /* in site-packages or the standard library */
    /* The span of the expression being evaluated, in bytes from the line's start. end_line is 0 if unknown. */
    UInt column, end_line, end_column;
    const HChar *recorded_text; /* of the line, as an exported model has kept it; else NULL, and the file is read */
} PythonFrame;

/* Walk a stack with: for (s = trace->python; s != NULL; s = python_caller(s)) python_frame(s). Innermost first. */
const PythonFrame *python_frame(const PythonStack *stack);
const PythonStack *python_caller(const PythonStack *stack);

/* The innermost frame that is not a library's, else the innermost. NULL for a NULL stack.
   One line has many frames, so group by `file` and `line`, not by the pointer. */
const PythonFrame *python_user_frame(const PythonStack *stack);

/* The frames of `inner`, then those of `outer`. Either may be NULL. */
const PythonStack *python_stack_join(const PythonStack *inner, const PythonStack *outer);

#endif
