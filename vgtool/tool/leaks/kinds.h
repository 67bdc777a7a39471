/* The kinds of leak and the heuristics, and their names in options, suppressions and reports. All are Memcheck's. */
#ifndef UNDEFGRIND_LEAKS_KINDS_H
#define UNDEFGRIND_LEAKS_KINDS_H

#include "pub_tool_basics.h"

/* From the mildest to the worst. docs/leaks.md defines them. */
typedef enum { LEAK_REACHABLE, LEAK_POSSIBLE, LEAK_INDIRECT, LEAK_DEFINITE, N_LEAK_KINDS } LeakKind;

/* The layouts in which a program rightly keeps only a pointer to the inside of a block. */
typedef enum {
    HEURISTIC_STD_STRING,
    HEURISTIC_LENGTH_64,
    HEURISTIC_NEW_ARRAY,
    HEURISTIC_MULTIPLE_INHERITANCE,
    N_HEURISTICS,
    NO_HEURISTIC = N_HEURISTICS
} LeakHeuristic;

/* A bit for each. */
typedef UInt LeakKindSet, HeuristicSet;
enum { ALL_LEAK_KINDS = (1 << N_LEAK_KINDS) - 1, ALL_HEURISTICS = (1 << N_HEURISTICS) - 1 };

static inline Bool leak_set_has(UInt set, UInt member) {
    return set >> member & 1;
}

typedef struct {
    const HChar *in_options; /* "definite" */
    const HChar *in_text;    /* "definitely lost" */
    const HChar *in_records; /* "Leak_DefinitelyLost", for XML and JSON */
} LeakKindNames;

extern const LeakKindNames leak_kind_names[N_LEAK_KINDS];
extern const HChar *const heuristic_names[N_HEURISTICS];

/* These read "all", "none", or names with commas between them. They return False for anything else. */
Bool leak_kinds_parse(const HChar *text, LeakKindSet *set);
Bool heuristics_parse(const HChar *text, HeuristicSet *set);

#define LEAK_KINDS_USAGE "all, none, or a list of definite, indirect, possible and reachable"
#define HEURISTICS_USAGE "all, none, or a list of stdstring, length64, newarray and multipleinheritance"

#endif
