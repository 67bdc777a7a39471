#include "instrument/plan.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "base/bytes.h"
#include "origin/site.h"

enum { CHUNK_BYTES = 512 };

typedef struct PlanChunk {
    struct PlanChunk *older;
    SizeT free_bytes;
    Bits bytes[];
} PlanChunk;

struct Plan {
    struct Plan *next;
    UWord key;
    const Step *steps;
    PlanChunk *newest;
};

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
}

/* Returns the plan's steps. */
static inline const Step *begin(Thread *thread, const Segment *segment) {
    ThreadWords *words = thread->words;
    if (!(words->activation & ACTIVATION_SEEN)) {
        words->activation |= ACTIVATION_SEEN;
        site_epoch++;
    }
    const Step *steps = segment->plan->steps;
    for (UInt skipped = segment->first != 0 ? words->steps_done : 0; skipped < segment->first; skipped++)
        if (steps[skipped].out != NULL)
            steps[skipped].out->undefined = (Bits){{0}};
    words->steps_done = segment->end;
    return steps;
}

void plan_run(const Segment *segment) {
    const UChar *steps = (const UChar *)begin(thread_running, segment);
    for (const UInt *next = segment->needed, *end = next + segment->n_needed; next < end; next++) {
        const Step *step = (const Step *)(steps + *next);
        step->run(step);
    }
    thread_running->point = NULL;
}

void plan_catch_up(Thread *thread) {
    const Segment *owed = thread->words->checkpoint;
    thread->words->checkpoint = NULL;
    if (owed != NULL) {
        const Step *steps = begin(thread, owed);
        for (UInt i = owed->first; i < owed->end; i++)
            steps[i].run(&steps[i]);
    }
    thread->point = NULL;
}
