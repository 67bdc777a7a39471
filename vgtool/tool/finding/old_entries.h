/* Release 0.1.0 took all the tensors of one Python line for one cause. A suppression that was written for it still
   hides them all, as it did then, but no longer in silence. */
#ifndef UNDEFGRIND_FINDING_OLD_ENTRIES_H
#define UNDEFGRIND_FINDING_OLD_ENTRIES_H

#include "finding/suppression.h"

/* The entry has matched by a name or a fingerprint of that release. Once that has happened for two causes which the
   release took for one, the log lists each of them. */
void old_entries_note_match(const Suppression *entry, const CauseSite *cause_site);

#endif
