/* Compares the members of a class with the bits that were written. A finding's table of members comes from here. */
#ifndef UNDEFGRIND_DESCRIBE_MEMBERS_H
#define UNDEFGRIND_DESCRIBE_MEMBERS_H

#include "path/path.h"

typedef struct {
    MemberFacts facts;
    const char *path, *type; /* NULL for a hole */
} MemberRow;

typedef struct {
    size_t count;
    MemberRow *rows; /* in scratch memory */
    bool omitted;
} MemberRows;

/* At most PROTOCOL_MAX_MEMBERS, around the question's bit. */
MemberRows members_list(Extent aggregate, const Question *question);

/* How the bits that were written lie in an object. */
typedef struct {
    BitCounts values;      /* of its members */
    uint64_t torn_bits;    /* written, in scalars that are only partly written. A true object rarely has any. */
    uint64_t padding_bits; /* written, between its members */
} WrittenMembers;

WrittenMembers members_written(Extent object, const Question *question);

/* Whether the writes bear out that the object is there: some members were written, and none only in part. */
bool members_confirm(Extent object, const Question *question);

/* Whether a member of a union explains what was written in the union's `length_bits`. That is so if something was
   written, and all of it makes up whole scalars of the member. */
bool members_explain_writes(Extent member, uint64_t length_bits, const Question *question);

#endif
