/* Decides whether the two sides of a branch have joined: whether the program would behave the same from either
   state. */
#ifndef UNDEFGRIND_LOOKAHEAD_EQUIVALENCE_H
#define UNDEFGRIND_LOOKAHEAD_EQUIVALENCE_H

#include "lookahead/path.h"

/* For paths at one instruction, or at two that do the same. */
Bool paths_are_equivalent(const Path *a, const Path *b);

/* For paths that have stopped at two calls, as where a compiler has copied the code after a join into both sides. */
Bool paths_make_same_call(const Path *a, const Path *b);

#endif
