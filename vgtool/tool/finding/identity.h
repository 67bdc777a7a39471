/* Decides which uses have the same root cause, and what that cause is called in other runs. */
#ifndef UNDEFGRIND_FINDING_IDENTITY_H
#define UNDEFGRIND_FINDING_IDENTITY_H

#include "finding/finding.h"

typedef struct {
    ULong source; /* the variable or allocation site, in this run */
    ULong cause;  /* that and the field */
    ULong stable; /* the same from names alone: no line, address or directory */
} Identity;

/* `name` is NULL for a tensor, and `tensor_name` for anything else. */
Identity identity_of_origin(const Object *object, const Name *name, const HChar *tensor_name);

/* For a bad free, or a value of unknown origin. */
Identity identity_of_use(const Use *use);

/* "busy_ticks" for "[].busy_ticks". Accepts NULL. */
const HChar *path_within_element(const HChar *pattern);

#endif
