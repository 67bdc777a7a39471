/* Tells a Python line from the others in its file without its number, for fingerprints. */
#ifndef UNDEFGRIND_DESCRIBE_LINE_MARK_H
#define UNDEFGRIND_DESCRIBE_LINE_MARK_H

#include "python/python_file.h"

/* A hash of the line's text, of the classes and functions around it, and of its rank among the identical lines there
   and their number. The file must have the line. */
uint64_t python_line_mark(const PythonFile *file, size_t marked);

#endif
