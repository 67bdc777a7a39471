/* Finds where the fix belongs: the member that was forgotten, and the function that should have set it.
   Uses of the same member that the same function forgot are one finding, so a function is named only if no other can
   have made the object. */
#ifndef UNDEFGRIND_DESCRIBE_FIX_H
#define UNDEFGRIND_DESCRIBE_FIX_H

#include "code/source.h"
#include "object/object.h"

typedef struct {
    /* The innermost member, and then the one around it that was left out as a whole, if there is one. A member's name
       stands in the place of the function. */
    SourcePosition members[2];
    size_t n_members;

    /* The rest is empty unless the maker is known. */
    SourcePosition maker;
    bool is_constructor;   /* otherwise it allocates the object and does all the writing to it, or it is a pool's */
    const char *forgotten; /* from the maker's class, as "Body::force" or "Runner::stats.count" */
} FixPlace;

FixPlace fix_for(const FoundObject *found, const Question *question);

#endif
