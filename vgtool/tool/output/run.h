/* A process's reports from start to end: fork, exec, faults and exit. report.h has the rest. */
#ifndef UNDEFGRIND_OUTPUT_RUN_H
#define UNDEFGRIND_OUTPUT_RUN_H

#include "pub_tool_basics.h"

/* Ends every report properly, and exits with a failure. */
__attribute__((noreturn)) void run_abandon(void);

#endif
