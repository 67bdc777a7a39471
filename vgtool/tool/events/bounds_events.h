/* The part of --check=bounds that is no single load or store: its options, whole buffers, and copies that overlap. */
#ifndef UNDEFGRIND_EVENTS_BOUNDS_EVENTS_H
#define UNDEFGRIND_EVENTS_BOUNDS_EVENTS_H

#include "finding/bad_access.h"
#include "memory/bounds.h"

/* Sees each option, and takes none: whether they have an effect is known only once all are read. */
void bounds_note_option(const HChar *option);

/* Call from post_clo_init, before the heap is set up. */
void bounds_init(void);

/* The preload's request about a string copy that overlaps. Returns False for any other. */
Bool bounds_handle_request(ThreadId tid, const UWord *arguments, UWord *result);

/* The rest needs the check to be on. Each returns the number of bytes before the first invalid one, which it reports.
 */

/* For a range that memcpy or memset is about to read or write. It must have shadow. */
SizeT bounds_check_range_slowly(ThreadId tid, Addr a, SizeT size, Bool is_write);

static inline SizeT bounds_check_range(ThreadId tid, Addr a, SizeT size, Bool is_write) {
    return LIKELY(forbidden_clear_prefix(a, size) == size) ? size : bounds_check_range_slowly(tid, a, size, is_write);
}

/* For a system call's buffer, which may be any range. */
SizeT bounds_check_parameter(ThreadId tid, const HChar *parameter, Addr a, SizeT size, Bool is_write);

#endif
