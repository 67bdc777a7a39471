/* Reads, writes and copies shadow together with its origins. Reading memory that was never written records its owner
   as the source, and storing undefined data adds a copy to its history. Both take a stack trace, so the thread must
   be in a system call, a client request, a hook or a step. */
#ifndef UNDEFGRIND_ORIGIN_FLOW_H
#define UNDEFGRIND_ORIGIN_FLOW_H

#include "memory/object.h"
#include "origin/origin.h"

/* The shadow of 1 to 32 bytes. Bits of out->undefined past `size` become 0. */
void flow_read(ThreadId tid, Addr a, UInt size, Shadow *out);

void flow_write(ThreadId tid, Addr a, UInt size, const Shadow *in);

/* The same two for registers, which are addressed by their offsets in VEX's guest state. State that is not tracked,
   such as the rounding mode, reads as defined and ignores writes. */
void registers_read(ThreadId tid, UInt offset, UInt size, Shadow *out);
void registers_write(ThreadId tid, UInt offset, UInt size, const Shadow *in);

/* What origin_of_bit gives for the lowest undefined bit of the byte at `a`, which must have one. */
Origin flow_origin_at(ThreadId tid, Addr a);

/* Does to shadow what memmove does to data. */
void flow_copy(ThreadId tid, Addr to, Addr from, SizeT size);

/* The same, for realloc, whose target is fresh. Most of a large block that was never written
   stays fresh, and so counts as the new block's. */
void flow_move_block(ThreadId tid, Addr to, Addr from, SizeT size);

/* Records a copy into `into` for data that changes owner without moving. Call it before the new owner's region_add. */
void flow_hand_over(ThreadId tid, Addr a, SizeT size, Tag *into);

#endif
