/* Decides what becomes of each loss record of a search: whether it is suppressed, shown, or an error.

   As in Memcheck, the log has an entry for each record that is shown, and each record that is an error counts as one.
   Only errors become findings. Records of one kind share a cause if they share an allocation site, whatever their
   sizes, and the largest stands for the others. */
#ifndef UNDEFGRIND_FINDING_LEAK_H
#define UNDEFGRIND_FINDING_LEAK_H

#include "finding/cause.h"
#include "leaks/records.h"

typedef struct {
    ThreadId tid;
    HeuristicSet heuristics;
    LeakKindSet shown, errors;
    LeakChanges changes;
    UInt most_shown; /* the largest records; 0 for no limit */
    Bool is_from_gdb;
    const HChar *tree_file; /* the pattern of a file that is to get all the records, or NULL */
} LeakQuery;

/* What a block is. Unknown names are NULL. */
typedef struct {
    const LiveBlock *block;
    const Tensor *tensor;
    const HChar *type, *variable;
    Bool is_whole; /* the type is that of the whole block, not only of a part */
    Bool certain;
    Bool is_python_object; /* and `type` is its class */
} BlockName;

typedef struct Leak {
    const LossRecord *record;
    UInt number, n_records;
    LeakChanges changes;
    Bool is_shown, is_error;
    BlockName name, held_name; /* of the record's examples */
    const Tensor *tensor;      /* the block's own, or the one that a Python object or an untyped block holds */
    CauseSite cause_site;
    LeakAmount of_cause; /* in the error that stands for its cause, the sum of all; else empty */
} Leak;

typedef struct {
    LeakAmount of_kind[N_LEAK_KINDS], suppressed;
} LeakTotals;

/* Returns the Leaks that are shown or are errors, the largest first. Without `totals` it passes over the others. */
XArray *leaks_select(const LeakSearch *search, const LeakQuery *query, LeakTotals *totals);

/* Counts the leak if it is an error, and passes it to the sink if that is news. The caller frees the finding. */
Finding *leak_report(ThreadId tid, const Leak *leak, Buffer *suppression);

#endif
