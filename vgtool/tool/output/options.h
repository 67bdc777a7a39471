/* The options about reports, and those of Memcheck that have no effect here. */
#ifndef UNDEFGRIND_OUTPUT_OPTIONS_H
#define UNDEFGRIND_OUTPUT_OPTIONS_H

#include "pub_tool_basics.h"

typedef struct {
    const HChar *report_file; /* before %p and %q are expanded; or NULL */
    Bool show_unused_suppressions;
    Bool traced_child; /* --trace-children started this process, so the run's files and notices exist already */
} ReportOptions;

extern ReportOptions report_options;

Bool report_process_option(const HChar *option);
void report_print_usage(void);

/* Makes the report file's path absolute, and tells the programs that --trace-children will start about this run. */
void options_finish(void);

/* Says what is not checked, and which options are ignored. */
void options_print_notices(void);

/* The same for a leak check that the client asks for. Says it once. */
void options_note_leak_request(void);

#endif
