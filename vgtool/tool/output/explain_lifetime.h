/* The sentences about the event that made an object undefined again, under --check=lifetime. */
#ifndef UNDEFGRIND_OUTPUT_EXPLAIN_LIFETIME_H
#define UNDEFGRIND_OUTPUT_EXPLAIN_LIFETIME_H

#include "finding/finding.h"
#include "memory/life_event.h"

/* What follows the subject of the message, as " was read after its function had returned". */
const HChar *lifetime_predicate(const LifeEvent *event, Bool was_read);

/* Adds the note that leads up to the event's stack. `out` is empty. */
void lifetime_explain(Finding *finding, Buffer *out);

#endif
