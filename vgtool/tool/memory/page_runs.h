/* Memory for heap blocks of middle size under --check=bounds, as runs of whole pages.

   The core's allocator, which serves them otherwise, keeps its records between the blocks. A long overrun would destroy
   those, and end the run before it was explained. */
#ifndef UNDEFGRIND_MEMORY_PAGE_RUNS_H
#define UNDEFGRIND_MEMORY_PAGE_RUNS_H

#include "memory/owner.h"

enum { PAGE_RUN_MOST_BYTES = 8 << 20 };

/* A run of at least this size, or an empty span if there is no room. */
Span page_runs_take(SizeT bytes);

void page_runs_give_back(Span run);

#endif
