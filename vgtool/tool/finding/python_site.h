/* Tells a Python line from the others in its file without its number, for fingerprints. */
#ifndef UNDEFGRIND_FINDING_PYTHON_SITE_H
#define UNDEFGRIND_FINDING_PYTHON_SITE_H

#include "trace/python.h"

/* A hash of the line's text, of the classes and functions around it, and of its rank among the identical lines there
   and their number. Where the source cannot be read, the line's number is all that there is. */
ULong python_site_mark(const PythonFrame *frame);

#endif
