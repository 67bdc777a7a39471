/* Finds what a Python statement does with the value that it is computing, so that a tensor can be named after it. */
#ifndef UNDEFGRIND_DESCRIBE_ASSIGNMENT_H
#define UNDEFGRIND_DESCRIBE_ASSIGNMENT_H

#include "naming/protocol.h"
#include "python/python_file.h"

/* Fills in all the facts but the mark; `certain` must be true at first. The file must have the span's first line.
   For GOES_TO_TARGET, returns the target, such as "self.weight", in scratch memory. */
const char *python_read_statement(const PythonFile *file, const PythonSpan *running, PythonFacts *facts);

#endif
