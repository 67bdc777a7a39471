/* Takes over from the core's error manager.

   The core groups errors by their stack, matches suppressions against its own frames, and keeps counts that a tool
   cannot add to or reset. So the tool keeps all three, and the linker's --wrap sends the core's questions here. The
   core's own errors, those of --track-fds, stay with the core and are added to the counts. */
#ifndef UNDEFGRIND_VGCORE_ERRORS_H
#define UNDEFGRIND_VGCORE_ERRORS_H

#include "pub_tool_basics.h"

typedef struct {
    ULong errors, contexts;
} ErrorCounts;

/* --show-error-list=no, yes and all, with the core's numbers. */
typedef enum { ERROR_LIST_NONE, ERROR_LIST_SHOWN, ERROR_LIST_ALL } ErrorList;

typedef struct {
    /* Reads one file. Returns whether it has entries for the core's own errors. */
    Bool (*read_suppressions)(const HChar *path, Bool is_default);
    ErrorCounts (*counts)(void);
    void (*print_summary)(ErrorCounts with_the_cores, ErrorList list, Bool xml);
    void (*print_xml_counts)(void);
    void (*print_last)(void);
} ErrorManager;

/* Call from pre_clo_init. */
void errors_take_over(const ErrorManager *manager);

/* Call from post_clo_init. */
void errors_init(void);

/* Whether the thread is between VALGRIND_DISABLE_ERROR_REPORTING and its opposite. */
Bool errors_disabled(ThreadId tid);

/* Prints the elements of the XML that follow the status FINISHED. */
void errors_print_xml_totals(void);

/* Waits for gdb if --vgdb-error says so. */
void errors_stop_for_gdb(ThreadId tid);

/* Makes an error fail the process, also without --error-exitcode. */
void errors_force_exit_code(void);

/* Exits with --error-exitcode, or else 1. */
__attribute__((noreturn)) void errors_exit(void);

#endif
