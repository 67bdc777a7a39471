/* Takes over from the core's error manager.

   The core groups errors by their stack, matches suppressions against its own frames, and keeps counts that a tool
   cannot add to or reset. So the tool keeps all three, and the linker's --wrap sends the core's questions here. The
   core's own errors, those of --track-fds, stay with the core and are added to the counts. */
#ifndef UNDEFGRIND_CORE_ERRORS_H
#define UNDEFGRIND_CORE_ERRORS_H

#include "pub_tool_basics.h"
#include "pub_tool_debuginfo.h"

typedef struct {
    ULong errors, contexts;
} ErrorCounts;

typedef enum { ERROR_LIST_NONE, ERROR_LIST_SHOWN, ERROR_LIST_ALL } ErrorList;

typedef struct {
    /* Reads one file. Returns whether it has entries for the core's own errors. */
    Bool (*read_suppressions)(const HChar *path, Bool is_default);
    ErrorCounts (*counts)(void);
    void (*print_summary)(ErrorCounts with_the_cores, ErrorList list, Bool xml);
    void (*print_xml_counts)(void);
    void (*print_last)(void);
    /* The first write to the log or the XML that failed for want of room. It must not print to either. */
    void (*output_lost)(const HChar *stream, Int error);
} ErrorManager;

/* Call from pre_clo_init. */
void errors_take_over(const ErrorManager *manager);

/* Call from post_clo_init. */
void errors_init(void);

/* Whether the thread is between VALGRIND_DISABLE_ERROR_REPORTING and its opposite. */
Bool errors_disabled(ThreadId tid);

/* The line of --error-markers, or NULL. */
const HChar *errors_marker(Bool end);

/* --gen-suppressions: always, or if the user says so now. */
Bool errors_suppression_wanted(void);

Bool errors_exit_on_first(void);

/* Waits for gdb if --vgdb-error says so. */
void errors_stop_for_gdb(ThreadId tid);

/* Makes an error fail the process, also without --error-exitcode. */
void errors_force_exit_code(void);

/* Exits with --error-exitcode, or else 1. */
__attribute__((noreturn)) void errors_exit(void);

/* The name that suppressions use, which is mangled, or NULL. Good until the next such call. */
const HChar *errors_symbol(DiEpoch epoch, Addr ip);

/* What --fullpath-after leaves of a source directory: often nothing. */
const HChar *errors_shown_directory(const HChar *directory);

/* As in the XML's <time>. */
void errors_elapsed_time(HChar *text, SizeT capacity);

/* Opens a file for writing, among the descriptors that the client cannot touch. Returns -errno on failure. */
Int errors_open_output(const HChar *path, Bool truncate);

const HChar *errors_strerror(Int error);

/* The tool's own version. */
const HChar *errors_tool_version(void);

#endif
