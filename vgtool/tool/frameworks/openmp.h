/* Which thread an OpenMP worker works for, so that a kernel's workers can show the Python line that started it. */
#ifndef UNDEFGRIND_FRAMEWORKS_OPENMP_H
#define UNDEFGRIND_FRAMEWORKS_OPENMP_H

#include "pub_tool_basics.h"

void openmp_on_thread_create(ThreadId parent, ThreadId child);

/* The thread that started `tid` inside a parallel region, while it is inside one; else `tid`. */
ThreadId openmp_primary_thread(ThreadId tid);

#endif
