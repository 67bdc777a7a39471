/* Makes findings of what --check=bounds meets, and names the places outside a block that any finding may be about. */
#ifndef UNDEFGRIND_FINDING_BAD_ACCESS_H
#define UNDEFGRIND_FINDING_BAD_ACCESS_H

#include "finding/finding.h"

static inline Bool kind_is_of_bounds(FindingKind kind) {
    return kind >= FINDING_INVALID_READ && kind <= FINDING_OVERLAP;
}

/* `seen` has the thread, the range, the offset in it of the first invalid byte, and whether it is written. */
void report_bad_access(const Use *use, Occurrence seen);

/* Call while the block still lives. The names are of functions, as "new[]" and "delete", and make the use's
   parameter, "new[]/delete". */
void report_mismatched_free(ThreadId tid, Addr block, const HChar *allocator, const HChar *releaser);

/* `size` is the copying function's argument, or 0 if it has none. */
void report_overlap(ThreadId tid, Addr to, Addr from, SizeT size);

/* The preload's string functions read whole words and vectors, and may do so past a block's end. If what they find
   there decides anything, the string has no end, which is an invalid read. Returns whether the use was that. */
Bool report_if_string_overruns(ThreadId tid, const Trace *where, const Shadow *value, UInt size);

/* For finding_new. The first takes a finding of bounds, and the second one whose source lies outside its object. */
void finding_locate_access(Finding *finding);
void finding_locate_source(Finding *finding);

#endif
