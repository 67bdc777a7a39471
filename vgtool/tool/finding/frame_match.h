/* Matches the frame lines of a suppression against a stack. */
#ifndef UNDEFGRIND_FINDING_FRAME_MATCH_H
#define UNDEFGRIND_FINDING_FRAME_MATCH_H

#include "finding/suppression.h"

/* The frames as Memcheck's entries know them: mangled, and going on below main. Only the describer knows inlined calls.
   Good until the next call. */
Frames frames_as_symbols(const Trace *trace, Bool with_inlined);

/* Whether `lines` (SuppressionLine) match the innermost frames. */
Bool frames_match(const XArray *lines, Frames frames);

/* By the whole name, by the name without its parameters, or by its last part alone. Accepts a NULL function. */
Bool function_matches(const HChar *pattern, const HChar *function);

#endif
