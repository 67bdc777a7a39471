/* Gathers evidence by following a pointer forward through the machine code. It notes each variable, member and function
   that receives the pointer. */
#ifndef UNDEFGRIND_DESCRIBE_FOLLOW_H
#define UNDEFGRIND_DESCRIBE_FOLLOW_H

#include "evidence/evidence.h"

/* From the return of the allocator, in the second frame of the block's birth, and on through the callers. */
void follow_allocation(Evidence *evidence, const Question *question);

/* Within one function, from where `reg` points `offset` bytes into the memory. */
void follow_register(Evidence *evidence, Code start, int reg, int64_t offset, uint64_t misalignment);

#endif
