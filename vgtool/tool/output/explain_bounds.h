/* The sentences for a finding of --check=bounds, and for undefined data that was read from outside a block. */
#ifndef UNDEFGRIND_OUTPUT_EXPLAIN_BOUNDS_H
#define UNDEFGRIND_OUTPUT_EXPLAIN_BOUNDS_H

#include "finding/bad_access.h"

/* Both take a finding for which kind_is_of_bounds holds. The second also takes one with a source outside its object. */
void bounds_add_headline(Buffer *out, const Finding *finding);
void bounds_explain(Finding *finding, Buffer *out);

#endif
