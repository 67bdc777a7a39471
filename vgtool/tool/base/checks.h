/* The option --check=LIST, which turns on further checks. All are off by default, and none changes during a run. */
#ifndef UNDEFGRIND_BASE_CHECKS_H
#define UNDEFGRIND_BASE_CHECKS_H

#include "pub_tool_basics.h"

typedef enum {
    CHECK_LIFETIME = 1 << 0,
    CHECK_ARGUMENTS = 1 << 1,
    CHECK_BOUNDS = 1 << 2,
    CHECK_LEAKS = 1 << 3,
} OptionalCheck;

extern UInt checks_enabled; /* a set of OptionalCheck */

static inline Bool check_is_on(OptionalCheck check) {
    return (checks_enabled & check) != 0;
}

/* Ends the run with a message if a word of the list is not known. */
Bool checks_process_option(const HChar *option);
void checks_print_usage(void);

#endif
