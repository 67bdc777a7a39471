/* Recognises a function that only allocates for its callers, as xmalloc does in C. What such a function leaves
   unwritten is each caller's own bug, whereas a function that fills a tensor badly is one bug however many call it. */
#ifndef UNDEFGRIND_DESCRIBE_HELPER_FUNCTION_H
#define UNDEFGRIND_DESCRIBE_HELPER_FUNCTION_H

#include "python/python_file.h"

/* Whether a piece of a file's skeleton asks for unwritten memory, by the names in it. */
bool python_allocates(const char *expression);

/* Whether a function goes on to return a variable, and does nothing before that could write its elements. `rest` is the
   file's skeleton after the statement that set the variable. */
bool python_returns_untouched(const char *rest, const char *variable);

#endif
