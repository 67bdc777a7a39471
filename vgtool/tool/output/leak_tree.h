/* Writes a search's loss records as a tree of allocation stacks, in the format that callgrind_annotate and KCachegrind
   read. The columns are those of Memcheck's --xtree-leak. */
#ifndef UNDEFGRIND_OUTPUT_LEAK_TREE_H
#define UNDEFGRIND_OUTPUT_LEAK_TREE_H

#include "leaks/records.h"

/* `pattern` is expanded as that of --log-file is. The suppressed and the empty records are left out. */
void leak_tree_write(const LeakSearch *search, const HChar *pattern);

#endif
