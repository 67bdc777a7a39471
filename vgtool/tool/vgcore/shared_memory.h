/* Memory of the tool's that a process has in common with those that it forks later. */
#ifndef UNDEFGRIND_VGCORE_SHARED_MEMORY_H
#define UNDEFGRIND_VGCORE_SHARED_MEMORY_H

#include "pub_tool_basics.h"

/* Returns zeros that are never freed, or NULL if the system refuses. */
void *shared_memory_allocate(SizeT size);

#endif
