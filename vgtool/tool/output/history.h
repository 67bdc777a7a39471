/* Tells a value's history in the steps of the user's own code. The JSON has every event. */
#ifndef UNDEFGRIND_OUTPUT_HISTORY_H
#define UNDEFGRIND_OUTPUT_HISTORY_H

#include "finding/finding.h"

/* Adds the notes. The finding must have a source. */
void history_explain(Finding *finding);

#endif
