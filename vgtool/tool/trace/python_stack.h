/* Makes the stacks that trace/python.h reads. Equal arguments give the same pointer, which lives for the whole run. */
#ifndef UNDEFGRIND_TRACE_PYTHON_STACK_H
#define UNDEFGRIND_TRACE_PYTHON_STACK_H

#include "trace/python_lines.h"

typedef enum {
    CODE_USER,
    CODE_LIBRARY,
    CODE_IMPORTER, /* the library code that loads and runs a module */
    CODE_HIDDEN,   /* tells the user nothing: the package undefgrind, and the shim of 3.12 for a call from C */
} CodeOwner;

/* What is kept of a code object, which the client may free at any time. */
typedef struct PythonCode PythonCode;

/* One instruction of it. Its line is worked out only when a report asks. */
typedef struct PythonSite PythonSite;

/* `file` and `function` are interned. The table's bytes are copied. */
const PythonCode *python_code(const HChar *file, const HChar *function, const LineTable *lines);

CodeOwner python_code_owner(const PythonCode *code);

PythonSite *python_site(const PythonCode *code, Int offset);

const HChar *python_site_function(const PythonSite *site);

/* A line that is not running, but that an exporter wrote into a model's file. The strings are copied. */
PythonSite *python_recorded_site(const HChar *file, const HChar *function, UInt line, const HChar *text);

/* Innermost first. NULL if `depth` is 0. */
const PythonStack *python_stack(PythonSite *const *sites, UInt depth);

#endif
