/* The shadow of a thread's registers, addressed by offsets in VEX's guest state.
   State that is not tracked, such as the rounding mode and the x87 tags, reads as defined and ignores writes. */
#ifndef UNDEFGRIND_SHADOW_REGISTERS_H
#define UNDEFGRIND_SHADOW_REGISTERS_H

#include "origin/flow.h"
#include "shadow/thread.h"

/* The shadow of 1 to 32 bytes. Bits of out->undefined past `size` become 0. */
void registers_read(ThreadId tid, UInt offset, UInt size, Shadow *out);

void registers_write(ThreadId tid, UInt offset, UInt size, const Shadow *in);

/* Any size. */
void registers_mark_defined(ThreadId tid, UInt offset, UInt size);

/* Brings the thread's set of undefined units up to date for `units`, after a direct write to its register file. */
void registers_recount(Thread *thread, RegisterSet units);

#endif
