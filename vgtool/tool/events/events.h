/* Turns what the core sees the client and the kernel do into changes of shadow, and into uses. */
#ifndef UNDEFGRIND_EVENTS_EVENTS_H
#define UNDEFGRIND_EVENTS_EVENTS_H

#include "memory/object.h"

/* Each tells the core of its callbacks. Call them before options are parsed. */
void mappings_track(void);
void syscalls_track(void);
void resources_before_syscall(UInt number, const UWord *arguments);
void threads_track(void (*new_thread_observer)(ThreadId parent, ThreadId child));

/* Memcheck's requests about definedness and addressability. Returns False for any other. */
Bool annotations_handle_request(ThreadId tid, const UWord *arguments, UWord *result);

/* The requests by which a client's allocator describes its blocks. Returns False for any other. */
Bool chunks_handle_request(ThreadId tid, const UWord *arguments, UWord *result);

/* Tells of a request that is wrong. Only the first few warnings are printed. */
void request_warn(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* gdb's monitor commands, and the requests about findings, such as Memcheck's leak checks.
   Returns False for any other request. */
Bool report_handle_request(ThreadId tid, const UWord *arguments, UWord *result);

/* Whether the client has mapped the range that a request names. If not, says that the request is refused. */
Bool request_range_is_mapped(const HChar *request, Addr a, SizeT size);

/* The next three take a mapped range that is not empty. */

/* A tensor or a labelled region keeps its name and only gets the mark. Elsewhere, the request becomes the origin. */
void request_note_mark(ThreadId tid, Addr a, SizeT size, ClientMark mark);

/* Makes the range unaddressable and undefined. */
void request_forbid(ThreadId tid, Addr a, SizeT size);

/* Makes the range addressable. Changes no definedness. */
void request_allow(ThreadId tid, Addr a, SizeT size);

/* Say why, if the program runs without the preload. The first may be called at every thread's start. */
void preload_check_at_start(void);
void preload_check_at_exit(void);

/* --pool-fn */
Bool pools_process_option(const HChar *option);

/* Says which --pool-fn was never called, since a misspelt one would pass for a clean run. */
void pools_fini(void);

#endif
