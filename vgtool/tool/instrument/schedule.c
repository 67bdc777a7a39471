#include "instrument/schedule.h"

#include "pub_tool_mallocfree.h"

#include "base/bytes.h"
#include "instrument/replay.h"
#include "instrument/state_steps.h"

typedef struct {
    const Step **steps;
    UInt count;
} StepList;

typedef struct {
    Plan *plan;
    const Step *later, *end; /* the plan's steps after this segment */
    StepList live, order;

    /* Reads go first, so that the rules between them come together. These wait, and then follow in this order. */
    StepList rules, writes;
    Bool writes_memory, writes_registers;
    Bool *is_output; /* for each of `rules` */
} Scheduler;

static void append(StepList *list, const Step *step) {
    list->steps[list->count++] = step;
}

static Bool reads(const Step *step, const Shadow *cell) {
    for (UInt i = 0; i < step->n_operands; i++)
        if (step->in[i] == cell)
            return True;
    return False;
}

static Bool any_reads(const Step *const *steps, UInt count, const Shadow *cell) {
    for (UInt i = 0; i < count; i++)
        if (reads(steps[i], cell))
            return True;
    return False;
}

/* By the live steps from `first` on, or after the segment. */
static Bool is_read_from(const Scheduler *scheduler, UInt first, const Shadow *cell) {
    if (any_reads(scheduler->live.steps + first, scheduler->live.count - first, cell))
        return True;
    for (const Step *step = scheduler->later; step < scheduler->end; step++)
        if (reads(step, cell))
            return True;
    return False;
}

static void find_live_steps(Scheduler *scheduler, const Segment *segment, const Step *steps) {
    StepList *live = &scheduler->live;
    UInt first = live->count = segment->n_needed;
    for (UInt i = segment->n_needed; i-- > 0;) {
        const Step *step = &steps[segment->needed[i]];
        Bool has_effect = step->role != STEP_PURE && step->role != STEP_READS_REGISTER;
        if (has_effect || is_read_from(scheduler, first, step->out))
            live->steps[--first] = step;
    }
    *live = (StepList){live->steps + first, live->count - first};
}

/* A register that no earlier step has touched can as well be cleared at the start. */
static void gather_clears(Scheduler *scheduler) {
    StepList *live = &scheduler->live;
    StepList *clears = &scheduler->writes;
    RegisterSet touched = 0;
    UInt n_others = 0;
    for (UInt i = 0; i < live->count; i++) {
        const Step *step = live->steps[i];
        Bool is_access = step->role == STEP_READS_REGISTER || step->role == STEP_WRITES_REGISTER;
        RegisterSet units = is_access                  ? ((const RegisterAccess *)step->detail)->units
                            : step->role == STEP_OTHER ? ~0ULL
                                                       : 0;
        if (step->run == state_step_clear && !(units & touched)) {
            append(clears, step);
        } else {
            touched |= units;
            live->steps[n_others++] = step;
        }
    }
    live->count = n_others;
    if (clears->count > 0)
        append(&scheduler->order, state_step_for_clears(scheduler->plan, clears->steps, clears->count));
    clears->count = 0;
}

/* `next` is the first live step that has not been placed. */
static void place_waiting_steps(Scheduler *scheduler, UInt next) {
    StepList *rules = &scheduler->rules;
    StepList *writes = &scheduler->writes;
    for (UInt i = 0; i < rules->count; i++) {
        const Shadow *cell = rules->steps[i]->out;
        scheduler->is_output[i] = any_reads(writes->steps, writes->count, cell) || is_read_from(scheduler, next, cell);
    }
    const Step *replay = replay_create(scheduler->plan, rules->steps, scheduler->is_output, rules->count);
    if (replay != NULL)
        append(&scheduler->order, replay);
    for (UInt i = 0; replay == NULL && i < rules->count; i++)
        append(&scheduler->order, rules->steps[i]);
    for (UInt i = 0; i < writes->count; i++)
        append(&scheduler->order, writes->steps[i]);
    rules->count = writes->count = 0;
    scheduler->writes_memory = scheduler->writes_registers = False;
}

static void place(Scheduler *scheduler, UInt index) {
    const Step *step = scheduler->live.steps[index];
    if (step->role == STEP_PURE) {
        append(&scheduler->rules, step);
    } else if (step->role == STEP_STORES || step->role == STEP_WRITES_REGISTER) {
        append(&scheduler->writes, step);
        *(step->role == STEP_STORES ? &scheduler->writes_memory : &scheduler->writes_registers) = True;
    } else {
        if (step->role == STEP_OTHER ||
            (step->role == STEP_LOADS ? scheduler->writes_memory : scheduler->writes_registers))
            place_waiting_steps(scheduler, index);
        append(&scheduler->order, step);
    }
}

const Step *const *schedule_create(const Segment *segment, const Step *steps, UInt n_steps) {
    SizeT most = segment->n_needed + 1;
    const Step **room = VG_(malloc)("undefgrind.schedule", most * (4 * sizeof(Step *) + sizeof(Bool)));
    Scheduler scheduler = {segment->plan,
                           steps + segment->end,
                           steps + n_steps,
                           .live.steps = room,
                           .order.steps = room + most,
                           .rules.steps = room + 2 * most,
                           .writes.steps = room + 3 * most,
                           .is_output = (Bool *)(room + 4 * most)};
    find_live_steps(&scheduler, segment, steps);
    gather_clears(&scheduler);
    for (UInt i = 0; i < scheduler.live.count; i++)
        place(&scheduler, i);
    place_waiting_steps(&scheduler, scheduler.live.count);
    append(&scheduler.order, NULL);
    const Step **order = plan_allocate(segment->plan, scheduler.order.count * sizeof(Step *));
    bytes_move(order, scheduler.order.steps, scheduler.order.count * sizeof(Step *));
    VG_(free)(room);
    return order;
}
