/* Memcheck's options about leaks. They have an effect only with --check=leaks. */
#ifndef UNDEFGRIND_LEAKS_OPTIONS_H
#define UNDEFGRIND_LEAKS_OPTIONS_H

#include "leaks/kinds.h"

typedef enum { LEAK_CHECK_NO, LEAK_CHECK_SUMMARY, LEAK_CHECK_FULL } LeakCheckMode;

enum { RESOLUTION_LOW = 2, RESOLUTION_MEDIUM = 4, RESOLUTION_HIGH = 1 << 30 };

typedef struct {
    LeakCheckMode at_exit;
    LeakKindSet shown, errors;
    HeuristicSet heuristics;
    UInt resolution; /* how many frames two stacks must share to be in one loss record */
    Bool writes_tree;
    const HChar *tree_file;
    /* The last option with a malformed list. Without --check=leaks that is no error, as it was none in release 0.1.0.
     */
    const HChar *malformed, *malformed_usage;
} LeakOptions;

extern LeakOptions leak_options;

/* Takes one of these options, from the command line or from the running program. */
void leak_options_note(const HChar *option);

/* Call from post_clo_init, with --check=leaks. A malformed option is fatal. */
void leak_options_finish(void);

#endif
