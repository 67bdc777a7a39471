#include "instrument/plan.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "base/bytes.h"
#include "instrument/schedule.h"
#include "origin/site.h"
#include "vgcore/translate.h"

enum { CHUNK_BYTES = 512, RUNS_BEFORE_SCHEDULE = 200 };

typedef struct PlanChunk {
    struct PlanChunk *older;
    SizeT free_bytes;
    Bits bytes[];
} PlanChunk;

struct Plan {
    struct Plan *next;
    UWord key;
    const Step *steps;
    UInt n_steps;
    PlanChunk *newest;
};

const Shadow plan_defined_cell;
static VgHashTable *plans;

void plan_forget(UWord key) {
    Plan *plan = plans != NULL ? VG_(HT_remove)(plans, key) : NULL;
    if (plan == NULL)
        return;
    while (plan->newest != NULL) {
        PlanChunk *chunk = plan->newest;
        plan->newest = chunk->older;
        VG_(free)(chunk);
    }
    VG_(free)(plan);
}

Plan *plan_create(UWord key) {
    if (plans == NULL)
        plans = VG_(HT_construct)("undefgrind.plans");
    tl_assert(VG_(HT_lookup)(plans, key) == NULL);
    Plan *plan = VG_(calloc)("undefgrind.plan", 1, sizeof *plan);
    plan->key = key;
    VG_(HT_add_node)(plans, plan);
    return plan;
}

void *plan_allocate(Plan *plan, SizeT size) {
    size = VG_ROUNDUP(size, _Alignof(Bits));
    PlanChunk *chunk = plan->newest;
    if (chunk == NULL || chunk->free_bytes < size) {
        SizeT bytes = size > CHUNK_BYTES ? size : CHUNK_BYTES;
        chunk = VG_(calloc)("undefgrind.steps", 1, sizeof *chunk + bytes);
        chunk->older = plan->newest;
        chunk->free_bytes = bytes;
        plan->newest = chunk;
    }
    chunk->free_bytes -= size;
    return (UChar *)chunk->bytes + chunk->free_bytes;
}

void plan_set_steps(Plan *plan, const Step *steps, UInt n_steps) {
    tl_assert(plan->steps == NULL);
    Step *copy = plan_allocate(plan, n_steps * sizeof *copy);
    bytes_move(copy, steps, n_steps * sizeof *copy);
    plan->steps = copy;
    plan->n_steps = n_steps;
}

/* Generated code skips steps while everything is defined. */
static __attribute__((noinline)) void define_skipped_results(const Segment *segment, UInt first_skipped) {
    const Step *steps = segment->plan->steps;
    for (UInt i = first_skipped; i < segment->first; i++)
        if (steps[i].out != NULL)
            steps[i].out->undefined = (Bits){{0}};
}

static inline void begin(Thread *thread, const Segment *segment) {
    ThreadWords *words = thread->words;
    site_epoch += !(words->activation & ACTIVATION_SEEN);
    words->activation |= ACTIVATION_SEEN;
    if (segment->first != 0 && words->steps_done != segment->first)
        define_skipped_results(segment, words->steps_done);
    words->steps_done = segment->end;
}

static __attribute__((noinline)) void run_in_order(Segment *segment) {
    const Plan *plan = segment->plan;
    for (UInt i = 0; i < segment->n_needed; i++)
        plan->steps[segment->needed[i]].run(&plan->steps[segment->needed[i]]);
    if (translate_makes_fast_code && ++segment->n_runs == RUNS_BEFORE_SCHEDULE)
        segment->schedule = schedule_create(segment, plan->steps, plan->n_steps);
}

void plan_run(Segment *segment) {
    begin(thread_running, segment);
    if (UNLIKELY(segment->schedule == NULL))
        run_in_order(segment);
    else
        for (const Step *const *next = segment->schedule; *next != NULL; next++)
            (*next)->run(*next);
    thread_running->point = NULL;
}

void plan_catch_up(Thread *thread) {
    const Segment *owed = thread->words->checkpoint;
    thread->words->checkpoint = NULL;
    if (owed != NULL) {
        begin(thread, owed);
        const Step *steps = owed->plan->steps;
        for (UInt i = owed->first; i < owed->end; i++)
            steps[i].run(&steps[i]);
    }
    thread->point = NULL;
}
