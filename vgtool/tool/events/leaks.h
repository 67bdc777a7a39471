/* What --check=leaks needs to hear of the client: its requests, the ends of its threads, and its exit. */
#ifndef UNDEFGRIND_EVENTS_LEAKS_H
#define UNDEFGRIND_EVENTS_LEAKS_H

#include "memory/blocks.h"

/* Each does nothing without --check=leaks. */
void leaks_post_clo_init(void);
void leaks_on_first_instruction(ThreadId tid);
void leaks_before_syscall(ThreadId tid, UInt number);
void leaks_fini(void);

/* Returns False for a request that is not about leaks. */
Bool leaks_handle_request(ThreadId tid, const UWord *arguments, UWord *result);

/* Visits the live blocks of MALLOCLIKE and of the pools, as OBJECT_POOL. It is in chunks.c. */
void chunks_visit_live(ObjectVisitor visit);

#endif
