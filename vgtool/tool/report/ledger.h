/* This process's findings and counts, and the scope of the test that is running. */
#ifndef UNDEFGRIND_REPORT_LEDGER_H
#define UNDEFGRIND_REPORT_LEDGER_H

#include "report/verdict.h"

typedef struct {
    XArray *findings; /* Cause *, in the order of their reports */
    ULong uses, suppressed;
    UInt faults;

    ULong scope; /* a serial number, never 0 */
    HChar *scope_name;
    UInt scope_causes;
    Buffer *scope_text;
} Ledger;

extern Ledger ledger;

/* Starts empty: at start-up, and in a forked child, which answers only for its own findings. */
void ledger_reset(void);

/* `name` may be NULL. */
void ledger_begin_scope(const HChar *name);

/* Counts a use that is suppressed, or whose cause this scope has hit before. Returns False for any other. */
static inline Bool ledger_count(Verdict *verdict) {
    if (verdict->suppression != NULL) {
        verdict->suppression->uses++;
        verdict->suppression->contexts += !verdict->counted;
        verdict->counted = True;
        ledger.suppressed++;
        return True;
    }
    Cause *cause = verdict->culprit->cause;
    if (cause->scope != ledger.scope)
        return False;
    cause->uses++;
    ledger.uses++;
    return True;
}

/* Takes any other, and writes it out in every format. */
void ledger_report(const Culprit *culprit, const Use *use, const Occurrence *seen);

/* Stops for gdb, or exits, if the options ask for that after the findings just reported. gdb may run client code, so
   nothing borrowed from the engine outlives this. */
void ledger_pause(ThreadId tid);

static inline Cause *ledger_finding(Word index) {
    return *(Cause **)VG_(indexXA)(ledger.findings, index);
}

/* The <unique> of the next error in the XML. */
UInt ledger_next_unique(void);

#endif
