/* A class as a flat list of members, with how much of each was written. */
#ifndef UNDEFGRIND_DESCRIBE_MEMBERS_H
#define UNDEFGRIND_DESCRIBE_MEMBERS_H

#include "path/path.h"

typedef struct {
    MemberFacts facts;
    const char *path, *type; /* NULL for a hole */
} Row;

typedef struct {
    size_t count;
    Row *rows; /* in scratch memory */
    bool omitted;
} Rows;

/* At most PROTOCOL_MAX_MEMBERS, around the question's bit. */
Rows members_list(Extent aggregate, const Question *question);

/* Whether some of the `length_bits` from the start of `member` were written, and all those make up whole scalars of it.
 */
bool members_explain_writes(Extent member, uint64_t length_bits, const Question *question);

#endif
