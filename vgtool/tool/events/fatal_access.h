/* For --check=bounds: makes a finding of the load or store that kills the program, such as one through a null pointer.

   Unmapped memory has no forbidden bits, so no guard sees such an access. It is worked out after the fault, from the
   instruction and the registers. A fault that the program handles is left alone: virtual machines cause them on
   purpose.
 */
#ifndef UNDEFGRIND_EVENTS_FATAL_ACCESS_H
#define UNDEFGRIND_EVENTS_FATAL_ACCESS_H

#include "pub_tool_basics.h"

/* Call whenever a thread has left generated code. */
void fatal_access_check(ThreadId tid);

#endif
