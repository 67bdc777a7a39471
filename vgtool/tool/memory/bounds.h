/* For --check=bounds: which bytes of a mapped range the client may not access.

   Such a byte is always undefined, so a load of it fails its guard, and has its bit in shadow/forbidden.h, which a
   store tests. Whoever writes to one must make it undefined again. */
#ifndef UNDEFGRIND_MEMORY_BOUNDS_H
#define UNDEFGRIND_MEMORY_BOUNDS_H

#include "base/checks.h"
#include "shadow/forbidden.h"

/* Memcheck's options of the same names. */
typedef struct {
    SizeT red_zone_bytes;
    Bool partial_loads_ok;
    Bool show_mismatched_frees;
    Bool shows_allocation_stack, shows_free_stack, shows_allocation_stack_after_free; /* --keep-stacktraces */
} BoundsOptions;

extern BoundsOptions bounds_options;

/* Makes memory that belongs to no live block undefined, and forbids it if the check is on. */
static inline void bounds_mark_unowned(Addr a, SizeT size) {
    shadow_mark_fresh(a, size);
    if (check_is_on(CHECK_BOUNDS))
        forbidden_set(a, size, True);
}

/* The rest needs the check to be on. */

/* The distance to the first byte whose access is to be reported, or `size` if there is none. */
SizeT bounds_valid_prefix(ThreadId tid, Addr a, SizeT size);

/* Call after a write to the range: makes its forbidden bytes undefined again. */
void bounds_undo_write(Addr a, SizeT size);

#endif
