/* This process's findings and counts, and the scope of the test that is running. */
#ifndef UNDEFGRIND_FINDING_COUNTS_H
#define UNDEFGRIND_FINDING_COUNTS_H

#include "finding/sink.h"
#include "finding/suppression_cache.h"

typedef struct {
    XArray *findings; /* Cause *, in the order of their reports */
    ULong uses, suppressed;
    ULong further_contexts; /* loss records that are errors, beyond the first of each cause */
    UInt faults;
    Bool names_lost; /* the open records of the report file say that the describer failed */

    ULong scope; /* a serial number, never 0 */
    HChar *scope_name;
    UInt scope_causes;
    Buffer *scope_text;
} FindingCounts;

extern FindingCounts finding_counts;

/* Starts empty: at start-up, and in a forked child, which answers only for its own findings. */
void counts_reset(void);

/* `name` may be NULL. */
void counts_begin_scope(const HChar *name);

/* A baseline of release 0.1.0 may know some allocation sites of a cause and not others. So each site that a scope hits
   gets a record, although only the first gets a finding. */
void counts_record_site(SuppressionMatch *match);

/* Counts a use that is suppressed, or whose cause this scope has hit before. Returns False for any other. */
static inline Bool counts_add_repeat(SuppressionMatch *match) {
    if (match->suppression != NULL) {
        match->suppression->uses++;
        match->suppression->contexts += !match->counted;
        match->counted = True;
        finding_counts.suppressed++;
        return True;
    }
    Cause *cause = match->cause_site->cause;
    if (cause->scope != finding_counts.scope)
        return False;
    if (UNLIKELY(match->scope != finding_counts.scope))
        counts_record_site(match);
    cause->uses++;
    finding_counts.uses++;
    return True;
}

/* Takes any other, and passes its finding to the sink. */
void counts_report(const CauseSite *cause_site, const Use *use, const Occurrence *seen);

static inline Cause *counts_finding(Word index) {
    return *(Cause **)VG_(indexXA)(finding_counts.findings, index);
}

#endif
