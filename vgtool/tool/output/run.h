/* A process's reports from start to end: fork, exec, faults and exit. */
#ifndef UNDEFGRIND_OUTPUT_RUN_H
#define UNDEFGRIND_OUTPUT_RUN_H

#include "pub_tool_basics.h"

/* Called from the tool's functions of the same names. report_pre_clo_init declares the tool's errors, suppressions and
   XML to the core. */
void report_pre_clo_init(void);
void report_post_clo_init(void);
void report_fini(Int exit_code);

/* The core allows one callback for each event, so the engine passes these on. */
void report_before_exec(ThreadId tid, Addr path);
void report_after_failed_exec(void);

/* Something went wrong that leaves the client partly unchecked. Says so, and marks the run's report as not clean. */
void report_fault(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* The same, for a run that cannot go on. Exits with a failure. */
__attribute__((noreturn)) void report_fatal(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* Ends every report properly, and exits with a failure. */
__attribute__((noreturn)) void run_abandon(void);

#endif
