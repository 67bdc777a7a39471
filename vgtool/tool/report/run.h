/* A process's reports from start to end: fork, exec, faults and exit. report.h has the rest. */
#ifndef UNDEFGRIND_REPORT_RUN_H
#define UNDEFGRIND_REPORT_RUN_H

/* Ends every report properly, and exits with a failure. */
__attribute__((noreturn)) void run_abandon(void);

#endif
