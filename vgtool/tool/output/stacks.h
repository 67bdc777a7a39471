/* Which frames of a stack are worth a reader's time. */
#ifndef UNDEFGRIND_OUTPUT_STACKS_H
#define UNDEFGRIND_OUTPUT_STACKS_H

#include "naming/naming.h"

/* Whether it has native frames that are the user's. Under Python, those are the ones with lines. */
Bool stack_has_own_code(const Trace *trace);

/* Whether both come from the same line of the user's code, called in the same way. Accepts NULL. */
Bool stacks_in_same_step(const Trace *one, const Trace *other);

/* How many frames to show when `shown` is on view: up to the first from which the two go on alike. */
UInt stack_until_shared(Frames frames, Frames shown);

/* How many native frames to show under the Python lines, which stand for the interpreter's. */
UInt stack_inside_python(Frames frames);

#endif
