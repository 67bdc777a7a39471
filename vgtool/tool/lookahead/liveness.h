/* Finds the registers that are *live* at an instruction: those that some path from there reads before it overwrites
   them. The two sides of a branch may differ in the others. */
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
