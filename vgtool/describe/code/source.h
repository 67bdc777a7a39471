/* Positions in the client's source files. */
#ifndef UNDEFGRIND_DESCRIBE_SOURCE_H
#define UNDEFGRIND_DESCRIBE_SOURCE_H

#include "code/function.h"

typedef struct {
    const char *function, *path; /* either may be NULL */
    uint64_t line;
    const Scope *routine; /* NULL without debug information */
} Position;

typedef struct {
    size_t count;
    Position *items; /* in scratch memory */
} Positions;

/* The position of an instruction, and then those of the inlined calls that led to it. */
Positions source_positions(Code code);

Position source_declaration(const Variable *variable);

/* Whether the innermost line of the user's code on a stack has this identifier. False if the file cannot be read. */
bool source_mentions(Stack stack, const char *identifier);

#endif
