/* What the tool needs from Valgrind's core beyond its public headers: a thread's registers, control of the address
   space, and discarding translations. */
#ifndef UNDEFGRIND_VGCORE_CORE_H
#define UNDEFGRIND_VGCORE_CORE_H

#include "pub_tool_basics.h"

/* Defaults that the core gives only to its own tools. Call before options are parsed. */
void core_set_defaults(void);

/* The thread's guest state, which its first shadow area follows directly. */
UChar *core_guest_state(ThreadId tid);

/* Whether the thread has called exit, or been killed. */
Bool core_thread_is_ending(ThreadId tid);

/* The bounds of the thread's stack, or of the one from VALGRIND_STACK_REGISTER, that holds `sp`. False if none does. */
Bool core_registered_stack(Addr sp, Addr *start, Addr *end);

/* Makes the core refuse every client mapping at or above `limit`, and move hints there down. */
void core_claim_addresses_from(Addr limit);

/* Maps memory without telling the core, so use it only at claimed addresses. The memory is private, unreserved, and
   left out of core dumps. With `fd` -1 it is zero. Returns 0 or an errno value. */
UWord core_map_claimed(Addr start, SizeT size, Int fd, Bool replace);
void core_release_pages(Addr start, SizeT size);

void core_prefer_huge_pages(Addr start, SizeT size);

/* An unnamed file of `size` bytes that all equal `byte`, on a descriptor that the client cannot see; or -1. */
Int core_filled_file(UChar byte, SizeT size);

/* Returns 0 if there is no room. */
Addr core_map_client_heap(SizeT size);
void core_unmap_client_heap(Addr start, SizeT size);

/* `observer` hears whenever the core discards translations because their code may have changed or gone. */
void core_observe_discards(void (*observer)(Addr start, SizeT size));

/* For code that is unchanged, but must be instrumented anew. The observer does not hear of it.
   Safe in generated code too: the running translation goes on to its end. */
void core_discard_translations(Addr start, SizeT size);

/* A superblock from vgcore/decode.h holds more code than the core knows of. `discard` is called at every discard, and
   passes the entry of each such superblock that holds some of the range to core_discard_first_blocks. */
void core_extend_discards(void (*discard)(Addr start, SizeT size));
void core_discard_first_blocks(Addr ip);

#endif
