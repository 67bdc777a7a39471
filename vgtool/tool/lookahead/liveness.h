/* Whether code may read what a register holds now, by all the ways that it can go. */
#ifndef UNDEFGRIND_LOOKAHEAD_LIVENESS_H
#define UNDEFGRIND_LOOKAHEAD_LIVENESS_H

#include "lookahead/instruction.h"

/* Parts in neither set are dead. */
typedef struct {
    Parts read;   /* or not shown to be dead within the limit of the search */
    Parts passed; /* they reach a function that cannot be seen into, in a register that may be an argument */
} Liveness;

/* Of `wanted`, just before the instruction at `ip`. */
Liveness liveness_at(Addr ip, Parts wanted);

/* The same for the called function alone, whatever happens after it has returned. */
Liveness liveness_in_callee(const Instruction *call, Parts wanted);

void liveness_forget(void);

#endif
