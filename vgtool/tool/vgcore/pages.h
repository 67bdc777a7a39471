/* Asks the kernel which pages of the client's memory may have been written. A reader that skips the others spends
   almost no time on a large mapping that was never touched, and does not make the kernel supply its pages. */
#ifndef UNDEFGRIND_VGCORE_PAGES_H
#define UNDEFGRIND_VGCORE_PAGES_H

#include "pub_tool_basics.h"

/* No client code may run between these two. */
void pages_open(void);
void pages_close(void);

/* Visits the parts of [start, end) that may have been written, in ascending order. That is all of it if the kernel does
   not tell. A shared mapping's page counts while it is in memory. `visit` must not call this function. */
void pages_visit_written(Addr start, Addr end, void (*visit)(Addr start, Addr end));

#endif
