/* The fingerprints that release 0.1.0 gave, by which the baselines and suppressions stored with it still match.

   This module is frozen. It has its own copies of rules that the rest of the tool is free to improve, and its callers
   must give it the answers that the release had. tests/release checks it against what the release wrote. */
#ifndef UNDEFGRIND_FINDING_FINGERPRINT_V1_H
#define UNDEFGRIND_FINDING_FINGERPRINT_V1_H

#include "naming/naming.h"

/* The release numbered the causes that only their lines tell apart, so ask in the order in which causes appear.
   `name` is NULL for a tensor, and `tensor_name` for anything else. */
ULong fingerprint_v1_of_origin(const Object *object, const OwnerName *name, const HChar *tensor_name);

/* For a bad free, or a value of unknown origin. */
ULong fingerprint_v1_of_use(const Trace *where, Bool is_free);

#endif
