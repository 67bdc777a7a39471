/* Puts a finding into words, once for all formats. */
#ifndef UNDEFGRIND_REPORT_EXPLAIN_H
#define UNDEFGRIND_REPORT_EXPLAIN_H

#include "report/finding.h"

/* Fills in the headline and the notes. */
void explain(Finding *finding);

#endif
