/* Walks the client's stack, one frame at a time. Every malloc and free needs a stack trace, so the frame's layout at
   each code address is worked out once and cached. */
#ifndef UNDEFGRIND_ARCH_UNWIND_H
#define UNDEFGRIND_ARCH_UNWIND_H

#include "vgcore/debuginfo.h"

/* Moves *point to the caller, whose ip is its return address less 1, and whose sp is the callee's canonical frame
   address. Reads no memory from `stack_end` on. Returns False at the outermost frame. */
Bool unwind_frame(CodePoint *point, Addr stack_end);

/* Empties the cache. Call it when a program or library has been loaded or unloaded. */
void unwind_forget(void);

#endif
