/* Puts a finding into words, once for all formats. */
#ifndef UNDEFGRIND_OUTPUT_EXPLAIN_H
#define UNDEFGRIND_OUTPUT_EXPLAIN_H

#include "finding/finding.h"

/* Fills in the headline and the notes. */
void explain(Finding *finding);

#endif
