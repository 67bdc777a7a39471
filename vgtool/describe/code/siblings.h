/* Tells a place in the code from its siblings without its line number or address, for fingerprints.

   Siblings are what names cannot tell apart: the lines of a function that call the same callee, its variables of one
   name, the overloads of a function, and the lambdas in one. A place is known by its rank among them and by their
   number, so a sibling that is added or removed changes them all, and none takes over the mark of another.

   Users store what is made from these marks. Once a release has had them, they never change. */
#ifndef UNDEFGRIND_DESCRIBE_SIBLINGS_H
#define UNDEFGRIND_DESCRIBE_SIBLINGS_H

#include "dwarf/module.h"

/* Marks one frame of a stack. `depth` counts the inlined calls at `code` that lie inside that frame. `code` is the
   start of an instruction in the stack's top frame, and the last byte of a call in the others. */
SiteMarks siblings_mark_frame(Code code, uint64_t depth, bool is_top);

/* Marks the variable of this name and line in the function at `code`. */
SiteMarks siblings_mark_variable(Code code, const char *name, uint64_t line);

#endif
