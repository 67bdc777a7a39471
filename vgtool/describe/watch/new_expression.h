/* Reads placement new expressions in the client's source, for the cases in which clang's code does not show them.
   Each function returns false if the file cannot be read, or a macro hides the expression. */
#ifndef UNDEFGRIND_DESCRIBE_NEW_EXPRESSION_H
#define UNDEFGRIND_DESCRIBE_NEW_EXPRESSION_H

#include "code/source.h"

/* Whether the line has `lead`, and then nothing but `new (...) Name;`. */
bool new_expression_is_bare(SourcePosition position, const char *lead);

/* Whether a constructor's call belongs to `new (...) Name`. clang gives such a call the column of the name, or for an
   array that of the whole expression. */
bool new_expression_makes_call(Code call);

#endif
