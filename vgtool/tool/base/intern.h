/* Interns strings: each is stored once and kept for the whole run, so equal strings compare equal as pointers. */
#ifndef UNDEFGRIND_BASE_INTERN_H
#define UNDEFGRIND_BASE_INTERN_H

#include "pub_tool_basics.h"

/* Longer strings are cut. */
enum { INTERN_MAX_BYTES = 8191 };

/* Equal strings give the same pointer. NULL gives NULL. */
const HChar *intern_string(const HChar *text);

/* The same for `length` bytes with no terminator. */
const HChar *intern_bytes(const HChar *text, SizeT length);

#endif
