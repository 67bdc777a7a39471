/* Finds what a Python statement does with the value that it is computing, so that a tensor can be named after it. */
#ifndef UNDEFGRIND_DESCRIBE_ASSIGNMENT_H
#define UNDEFGRIND_DESCRIBE_ASSIGNMENT_H

#include "naming/protocol.h"
#include "python/python_file.h"

/* The file must have the span's first line. For GOES_TO_TARGET, *name becomes the target, such as "self.weight", in
   scratch memory. Clears *certain where the destination may instead get something that is made from the value. */
Destination python_destination(const PythonFile *file, const PythonSpan *running, const char **name, bool *certain);

#endif
