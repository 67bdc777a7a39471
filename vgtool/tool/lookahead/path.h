/* Simulates one way that the program could go. A path keeps its writes in lists of its own, and never changes the
   thread or its memory. */
#ifndef UNDEFGRIND_LOOKAHEAD_PATH_H
#define UNDEFGRIND_LOOKAHEAD_PATH_H

#include "lookahead/value.h"

typedef struct Write {
    const struct Write *older;
    Addr where; /* an address, or an offset in the guest state */
    Addr writer;
    UChar bytes;
    Bool is_push;
    SymbolicWord piece;
} Write;

/* Writes never change, so a copy of a path keeps its state. */
typedef struct {
    Addr ip;
    const Write *registers, *memory; /* newest first */
    Parts written;
    Parts unread;    /* since they were last written */
    ULong call;      /* the name of the last call that it stepped over, or 0 */
    Bool has_worked; /* it has done more than jump */
} Path;

typedef enum {
    STOP_NONE,
    STOP_FORK, /* at a branch on unknown bits */
    STOP_CALL,
    STOP_LOST, /* at something that cannot be followed */
} Stop;

typedef enum { FORK_STOP, FORK_TAKE, FORK_PASS } ForkChoice;

/* Begins a lookahead for the thread, and ends the life of all earlier paths. */
void paths_begin(ThreadId tid);

/* Runs one instruction. If it stops, the path is left as it was. */
Stop path_step(Path *path, ForkChoice choice);

/* For a path that has stopped at a call: the function that it calls, which may be unknown. Returns False if the
   pointer to it cannot be read. */
Bool path_callee(const Path *path, SymbolicWord *callee);

/* Goes on after the call, with its results and all of memory unknown. Paths that make the same call in the same
   state pass the same hash as `name`, and no others do. Returns False if it cannot go on. */
Bool path_step_over_call(Path *path, ULong name);

/* 1 to 8 bytes. Memory must be readable. */
SymbolicWord path_register(const Path *path, UInt offset, UInt bytes);
SymbolicWord path_memory(const Path *path, Addr address, UInt bytes);

/* The newest write that overlaps the range, or NULL. */
const Write *write_overlapping(const Write *newest, Addr where, UInt bytes);

#endif
