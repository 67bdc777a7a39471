/* Lets the tool answer a system call in the place of the core and the kernel. The interface for tools only shows it a
   copy of the arguments. */
#ifndef UNDEFGRIND_VGCORE_INTERCEPT_H
#define UNDEFGRIND_VGCORE_INTERCEPT_H

#include "pub_tool_basics.h"

/* Call from the callback that precedes the system call. The call fails with `error`, or returns 0 if that is 0.
   The core checks the arguments and marks the results only of a call that succeeds. */
void intercept_answer(UWord error);

#endif
