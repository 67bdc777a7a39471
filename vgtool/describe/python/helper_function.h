/* Follows a variable through the rest of its Python function, by the text alone.

   That recognises a function that only allocates for its callers, as xmalloc does in C. What such a function leaves
   unwritten is each caller's own bug, whereas a function that fills a tensor badly is one bug however many call it. */
#ifndef UNDEFGRIND_DESCRIBE_HELPER_FUNCTION_H
#define UNDEFGRIND_DESCRIBE_HELPER_FUNCTION_H

#include "python/python_file.h"

/* Whether a piece of a file's skeleton asks for unwritten memory, by the names in it. */
bool python_allocates(const char *expression);

/* In both of these, `assignment` points into the statement of the file's skeleton that sets the variable. */

/* Whether the function returns the variable, and writes its elements under an `if` at most. For an attribute such as
   "self.data", whether the rest of the class does no more with it than that. */
bool python_leaves_writing_to_others(const PythonFile *file, const char *assignment, const char *variable);

/* Whether it is a plain variable that gets another value, or whose function ends, before a `return` mentions it. */
bool python_is_temporary(const PythonFile *file, const char *assignment, const char *variable);

#endif
