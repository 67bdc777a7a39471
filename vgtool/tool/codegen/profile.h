/* Counts how often each basic block runs and which way it leaves, so that hot paths can be found.

   A block is first translated alone, which is cheap, with code that does the counting. Once it has run often enough,
   that translation is discarded, and the next one is the path that the counts suggest. The counts only guide that
   choice: wrong ones, as after a library was unloaded, cost time and nothing else. */
#ifndef UNDEFGRIND_CODEGEN_PROFILE_H
#define UNDEFGRIND_CODEGEN_PROFILE_H

#include "pub_tool_basics.h"

/* --hot-after */
extern UInt profile_hot_after;

typedef struct BlockProfile {
    struct BlockProfile *next;
    UWord ip;
    UInt countdown;    /* runs until it is hot; generated code calls profile_promote when this gets to 0 */
    UInt earlier_runs; /* before the countdown last started */
    UInt steady_runs;  /* which took no side exit, and the same indirect jump as the run before */
    Bool has_one_way;  /* so `steady_runs` is not counted */
    Bool needs_vex;    /* the tool's back end cannot compile it, and so no path that holds it */
    Bool is_hot;
    Addr last_target;       /* of its indirect jump */
    struct PathPart *parts; /* for codegen/path_index.c */
} BlockProfile;

/* Profiles last for the whole run, since generated code holds their addresses. */
BlockProfile *profile_of(Addr ip);

/* NULL for a block that has not been counted. */
BlockProfile *profile_if_run(Addr ip);

UInt profile_runs(const BlockProfile *profile);

/* The block has become a part of a path. Its runs so far will not come again, and must not make it hot. */
void profile_restart_countdown(BlockProfile *profile);

void profile_promote(BlockProfile *profile);

#endif
