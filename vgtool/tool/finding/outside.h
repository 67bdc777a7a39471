/* Names a place for a finding that is about where an access went, and not about what was left unwritten.

   The describer and the tensors know only places inside an object. One outside an array is named by asking about the
   same place in the last element, and correcting the index. One that a too small block cuts off is named by asking
   about a larger block. */
#ifndef UNDEFGRIND_FINDING_OUTSIDE_H
#define UNDEFGRIND_FINDING_OUTSIDE_H

#include "finding/finding.h"

/* Each fills in the finding's name or tensor, size and offset. `offset` is in bytes from the start of the object. */

/* A place before or after the object. */
void outside_name_place(Finding *finding, const Source *source, Long offset);

/* The object, and no part of it. */
void outside_name_whole(Finding *finding, const Source *source, Long offset);

/* A place in the object. */
void outside_name_inside(Finding *finding, const Source *source, Long offset);

#endif
