/* Simulates both sides of a branch, with the thread's defined values, until they meet in equivalent states. */
#include "lookahead/lookahead.h"

#include "base/cache.h"
#include "lookahead/equivalence.h"
#include "lookahead/liveness.h"
#include "lookahead/unoptimised.h"
#include "shadow/thread.h"

enum {
    MAX_STEPS = 600,          /* in all */
    MAX_TRAIL = 64,           /* for one side */
    MAX_NESTING = 6,          /* of further branches on unknown bits */
    MAX_INSTRUCTIONS = 50000, /* that stay decoded */
    /* A branch that has mattered this many times in a row is most likely a bug, and is then simulated only now and
       then. */
    PATIENCE = 256,
    N_BRANCHES = 1024,
};

/* The states that one side has been in. */
typedef struct {
    Path trail[MAX_TRAIL];
    UInt length;
    Stop stop; /* why it goes no further than the last */
} Side;

/* What is remembered of a branch on garbage. */
typedef struct {
    UWord key;
    UInt times_mattered;
    Bool is_unoptimised;
} BranchRecord;

static BranchRecord branches[N_BRANCHES];
static Side sides[MAX_NESTING][2];
static UInt steps_left;
static ULong calls_stepped_over;

static Bool join(Path a, Path b, UInt nesting, Path *joined);

static Path *newest(Side *side) {
    return &side->trail[side->length - 1];
}

static void begin(Side *side, Path path) {
    side->trail[0] = path;
    side->length = 1;
    side->stop = STOP_NONE;
}

/* A further branch on unknown bits is passed if its own sides join. */
static Stop pass_fork(Path *path, UInt nesting) {
    Path taken = *path;
    Path passed = *path;
    Bool joins = nesting + 1 < MAX_NESTING && path_step(&taken, FORK_TAKE) == STOP_NONE &&
                 path_step(&passed, FORK_PASS) == STOP_NONE && join(taken, passed, nesting + 1, path);
    return joins ? STOP_NONE : STOP_LOST;
}

/* Returns whether the side has a new state. */
static Bool advance(Side *side, UInt nesting) {
    Path path = *newest(side);
    if (steps_left == 0 || side->length == MAX_TRAIL) {
        side->stop = STOP_LOST;
        return False;
    }
    steps_left--;
    side->stop = side->stop == STOP_FORK ? pass_fork(&path, nesting) : path_step(&path, FORK_STOP);
    if (side->stop == STOP_NONE)
        side->trail[side->length++] = path;
    return side->stop == STOP_NONE;
}

static const Path *find_equivalent(const Side *side, const Path *path) {
    for (UInt i = 0; i < side->length; i++) {
        if (side->trail[i].ip == path->ip && paths_are_equivalent(&side->trail[i], path))
            return &side->trail[i];
    }
    return NULL;
}

/* The side that is behind goes first. A fork waits until neither can go on, as it may well lie past the join. */
static Int side_to_advance(const Side pair[2]) {
    UInt behind = pair[1].length < pair[0].length;
    for (Stop stop = STOP_NONE; stop <= STOP_FORK; stop++) {
        if (pair[behind].stop == stop || pair[!behind].stop == stop)
            return pair[behind].stop == stop ? behind : !behind;
    }
    return -1;
}

static Bool step_over_same_call(Side pair[2]) {
    Path a = *newest(&pair[0]);
    Path b = *newest(&pair[1]);
    ULong name = hash_add(0, ++calls_stepped_over);
    if (pair[0].stop != STOP_CALL || pair[1].stop != STOP_CALL || !paths_make_same_call(&a, &b) ||
        !path_step_over_call(&a, name) || !path_step_over_call(&b, name))
        return False;
    begin(&pair[0], a);
    begin(&pair[1], b);
    return True;
}

static Bool is_at_return(Side *side) {
    return instruction_at(newest(side)->ip)->ending == END_RETURN;
}

/* After a call the return address is unknown, but any two returns do the same. */
static Bool return_alike(Side pair[2]) {
    return is_at_return(&pair[0]) && is_at_return(&pair[1]) && paths_are_equivalent(newest(&pair[0]), newest(&pair[1]));
}

static Bool join(Path a, Path b, UInt nesting, Path *joined) {
    Side *pair = sides[nesting];
    begin(&pair[0], a);
    begin(&pair[1], b);
    UInt last = 0;
    const Path *met = find_equivalent(&pair[1], &a);
    while (!met) {
        Int next = side_to_advance(pair);
        if (next >= 0) {
            last = next;
            met = advance(&pair[last], nesting) ? find_equivalent(&pair[!last], newest(&pair[last])) : NULL;
        } else if (step_over_same_call(pair)) {
            met = find_equivalent(&pair[!last], newest(&pair[last]));
        } else if (return_alike(pair)) {
            met = newest(&pair[!last]);
        } else {
            return False;
        }
    }
    *joined = *newest(&pair[last]);
    joined->has_worked |= met->has_worked;
    return True;
}

static Bool sides_join(ThreadId tid, Addr taken, Addr not_taken) {
    paths_begin(tid);
    steps_left = MAX_STEPS;
    Path joined;
    /* No optimiser leaves a branch whose sides do nothing at all, so such a branch is the author's own. */
    return join((Path){.ip = taken}, (Path){.ip = not_taken}, 0, &joined) && joined.has_worked;
}

Bool lookahead_branch_is_harmless(ThreadId tid, Addr taken, Addr not_taken) {
    if (instructions_count() > MAX_INSTRUCTIONS || instructions_have_changed())
        lookahead_forget(0, ARCH_ADDRESS_LIMIT);
    ULong key = hash_add(hash_add(0, taken), not_taken);
    BranchRecord *branch;
    if (!CACHE_FIND(branches, key, &branch))
        *branch = (BranchRecord){.key = key, .is_unoptimised = code_is_unoptimised(thread_point(tid).ip)};
    if (branch->is_unoptimised || (branch->times_mattered++ > PATIENCE && branch->times_mattered % (4 * PATIENCE)) ||
        !sides_join(tid, taken, not_taken))
        return False;
    branch->times_mattered = 0;
    return True;
}

void lookahead_forget(Addr start, SizeT size) {
    if (!instructions_forget(start, size))
        return;
    liveness_forget();
    CACHE_CLEAR(branches);
}
