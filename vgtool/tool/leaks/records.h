/* Searches for leaks, and groups the blocks into loss records: those of one kind that one stack has allocated. A record
   lasts from one search to the next, so that the second can say what has changed. */
#ifndef UNDEFGRIND_LEAKS_RECORDS_H
#define UNDEFGRIND_LEAKS_RECORDS_H

#include "pub_tool_basics.h"
#include "pub_tool_xarray.h"

#include "leaks/inventory.h"

typedef struct {
    ULong blocks, bytes;
    ULong held_bytes; /* of the indirectly lost blocks that these lead to */
} LeakAmount;

static inline void leak_amount_add(LeakAmount *sum, LeakAmount more) {
    *sum = (LeakAmount){sum->blocks + more.blocks, sum->bytes + more.bytes, sum->held_bytes + more.held_bytes};
}

typedef struct LossRecord {
    struct LossRecord *next;
    UWord key;
    LeakKind kind;
    const Trace *born; /* of its oldest block */
    ULong age;         /* of the same */
    LeakAmount now, before;
    Bool is_suppressed; /* set by whoever reports the search */
    /* The block that says most, and the same among all that its blocks hold. Each may be NULL. */
    const LiveBlock *example, *held_example;
} LossRecord;

typedef struct {
    Inventory inventory;
    XArray *records; /* LossRecord *, the smallest first. It has those that have become empty since the last search. */
    LeakAmount in_use;
    LeakAmount by_heuristic[N_HEURISTICS];
} LeakSearch;

/* The result lasts until the next search. Once the client has run on, its blocks may have been freed.
   It has only the records of `kinds`, which saves time. The others stay as they were. */
const LeakSearch *leak_search_run(HeuristicSet heuristics, LeakKindSet kinds);

/* NULL before the first. */
const LeakSearch *leak_search_last(void);

static inline LossRecord *leak_search_record(const LeakSearch *search, Word index) {
    return *(LossRecord **)VG_(indexXA)(search->records, index);
}

/* The record that a block of the last search belongs to. NULL if the block has since got another tensor. */
const LossRecord *loss_record_of(const LiveBlock *block);

/* Which records a report is about, by how they differ from the last search. The numbers are those of memcheck.h. */
typedef enum { CHANGES_ANY, CHANGES_ADDED, CHANGES_CHANGED, CHANGES_NEW, N_LEAK_CHANGES } LeakChanges;

Bool loss_record_has(const LossRecord *record, LeakChanges changes);

#endif
