/* Maps instructions and variables to lines of the client's source, and reads such a line when its text is evidence. */
#ifndef UNDEFGRIND_DESCRIBE_SOURCE_H
#define UNDEFGRIND_DESCRIBE_SOURCE_H

#include "code/function.h"

typedef struct {
    const char *function, *path; /* either may be NULL */
    uint64_t line;
    const CodeScope *routine; /* NULL without debug information */
} SourcePosition;

typedef struct {
    size_t count;
    SourcePosition *items; /* in scratch memory */
} SourcePositions;

/* The position of an instruction, and then those of the inlined calls that led to it. */
SourcePositions source_positions(Code code);

/* Counts bytes from 1. It is 0 if unknown. */
int source_column(Code code);

SourcePosition source_declaration(const Variable *variable);

/* The text of a line, less its // comment. Empty if the file cannot be read. */
const char *source_line(SourcePosition position);

bool line_mentions(const char *line, const char *identifier);

/* The same, but not as the target of an assignment. */
bool line_reads(const char *line, const char *identifier);

/* The text of the innermost line of the user's code on a stack. */
const char *source_users_line(CallStack stack);

/* Whether the innermost line of the user's code on a stack has this identifier. False if the file cannot be read. */
bool source_mentions(CallStack stack, const char *identifier);

#endif
