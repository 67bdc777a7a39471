/* Puts a finding into words, once for all formats. */
#ifndef UNDEFGRIND_OUTPUT_EXPLAIN_H
#define UNDEFGRIND_OUTPUT_EXPLAIN_H

#include "finding/finding.h"

/* Fills in the headline and the notes. */
void explain(Finding *finding);

/* Ends the sentence in `out` with where the object was allocated, and adds where it was freed. `comma` goes between the
   sentence so far and the verb. */
void explain_birth(Finding *finding, Buffer *out, const HChar *comma);

#endif
