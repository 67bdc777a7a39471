/* Red zones for the chunks of a --pool-fn, under --check=bounds.

   Such a pool knows nothing of the tool, and leaves no gaps on purpose. But the *room* after a chunk can serve as a red
   zone while it has never been written or handed out. It is still the pool's memory, so it is given back as soon as the
   pool itself seems to use it. */
#ifndef UNDEFGRIND_MEMORY_POOL_ROOM_H
#define UNDEFGRIND_MEMORY_POOL_ROOM_H

#include "memory/owner.h"

/* Call these around each call of the pool's function. `sp` is the stack pointer on entry. */
void pool_room_enter(ThreadId tid, Addr sp);
void pool_room_leave(ThreadId tid, Addr sp);

/* Forbids the room after a new chunk, if there is any. */
void pool_room_forbid(ThreadId tid, Addr chunk_end);

/* `at` is a forbidden byte of the access. If it lies in such room, and the access is the pool's own, this gives the
   room back and returns True. */
Bool pool_room_give_back(ThreadId tid, Span access, Addr at);

#endif
