/* The counts at the end of a run, in each format. */
#ifndef UNDEFGRIND_OUTPUT_SUMMARY_H
#define UNDEFGRIND_OUTPUT_SUMMARY_H

#include "vgcore/errors.h"

/* For the ErrorManager. */
ErrorCounts summary_counts(void);
void summary_print(ErrorCounts with_the_cores, ErrorList list, Bool xml);
void summary_print_xml_counts(void);
void summary_print_last(void);

/* One line for each finding, with its number of uses. */
void summary_print_findings(UInt (*print)(const HChar *format, ...));

void summary_print_unused_suppressions(void);

/* The `run` record, and the `summary` record of what has happened since. */
void summary_open_records(void);
void summary_close_records(Bool exec);

#endif
