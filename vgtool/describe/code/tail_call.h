/* Finds the functions that are missing from a stack because they ended in a jump and not in a call. */
#ifndef UNDEFGRIND_DESCRIBE_TAIL_CALL_H
#define UNDEFGRIND_DESCRIBE_TAIL_CALL_H

#include "dwarf/module.h"

/* On an allocation's stack, `inner` is right above the call at `caller`. If that call went to another function, which
   has one jump that leads on to `inner`, returns that jump. Otherwise the result has no module. */
Code tail_call_between(Code inner, Code caller);

/* "calloc", "strdup" or "strndup", if `inner` is in that function of the runtime; else NULL. */
const char *tail_call_filler(Code inner);

#endif
