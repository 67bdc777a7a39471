/* What other adapters may ask about the running CPython interpreter. */
#ifndef UNDEFGRIND_FRAMEWORKS_CPYTHON_H
#define UNDEFGRIND_FRAMEWORKS_CPYTHON_H

#include "frameworks/cpython_layout.h"
#include "trace/trace.h"

/* NULL until an interpreter runs, and for one of an unknown version. */
const CPythonLayout *cpython_layout(void);

/* The class `type` of that interpreter, or 0. */
Addr cpython_type_type(void);

/* Whether some thread is inside a library's function of this name. If so, *caller becomes the innermost frame of the
   user's that led there, or NULL. */
Bool cpython_is_inside(const HChar *function, const PythonStack **caller);

/* Traces get this stack in place of their thread's own, until it is set to NULL. It is for a finding about work that a
   library's thread does on behalf of the user's line. */
void cpython_show_stack(const PythonStack *stack);

#endif
