/* Walks the client's stack. Every malloc and free does, so each address's frame layout is learnt once and kept. */
#ifndef UNDEFGRIND_ARCH_UNWIND_H
#define UNDEFGRIND_ARCH_UNWIND_H

#include "vgcore/debuginfo.h"

/* Moves *point to the caller, whose ip is its return address less 1, and whose sp is the callee's canonical frame
   address. Reads no memory from `stack_end` on. Returns False at the outermost frame. */
Bool unwind_frame(CodePoint *point, Addr stack_end);

/* Objects were loaded or unloaded. */
void unwind_forget(void);

#endif
