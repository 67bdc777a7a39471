/* Decides which uses have the same root cause, and what that cause is called in other runs. */
#ifndef UNDEFGRIND_FINDING_IDENTITY_H
#define UNDEFGRIND_FINDING_IDENTITY_H

#include "finding/finding.h"

enum { FINGERPRINT_VERSION = 2 };

typedef struct {
    ULong source; /* the variable or allocation site, in this run */
    ULong cause;  /* that and the field; or the field and the function that forgot it, where that is known */
    /* The same without a line number, an address or a directory: version 2 of the fingerprint. */
    ULong stable;
    /* That again, with the text of source lines in place of their ranks. See SiteMarks. */
    ULong by_text, by_siblings_text;
    Bool has_text, lacks_text; /* some frame has a line; some such line cannot be read */
    Bool shares_line;          /* the allocation's line has another like it */
    Bool is_from_helper;       /* its callers tell it from the other tensors of a Python function that allocates */
} Identity;

/* `name` is NULL for a tensor, and `tensor_name` for anything else. */
Identity identity_of_origin(const Object *object, const Name *name, const HChar *tensor_name);

/* Narrows an identity to the uses at one place. */
void identity_add_use(Identity *identity, const Use *use);

/* For a bad free, or a value of unknown origin. */
Identity identity_of_use(const Use *use);

/* For the blocks of one kind of leak. Neither their sizes nor their types count, since both vary with the input. */
Identity identity_of_leak(const HChar *kind, const Trace *born, Bool python_line_is_enough);

/* For a finding of --check=bounds: its kind, its parameter and its place in the code. If that has no line, its block.
 */
Identity identity_of_bad_access(const Use *use);

/* For undefined data from outside a block: the block's allocation, and the read that went outside. */
Identity identity_of_overrun(const Source *source);

/* "busy_ticks" for "[].busy_ticks". Accepts NULL. */
const HChar *path_within_element(const HChar *pattern);

#endif
