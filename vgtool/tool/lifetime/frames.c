/* The events of a stack frame: a block is entered again, and the function returns.

   The calls that follow a return write over the dead frame, and take its stamps away. So the latest dead frames are
   remembered for a short while, and marked again wherever no live function has a use for their memory. */
#include "lifetime/lifetime.h"

#include "pub_tool_libcbase.h"

#include "origin/site.h"
#include "shadow/stamp.h"
#include "shadow/thread.h"

enum { N_DEAD_FRAMES = 2, RESTORES_AFTER_RETURN = 8, MOST_RESTORED_BYTES = 1024 };

typedef struct {
    const LifeEvent *event;
    Addr start;
} DeadFrame;

static DeadFrame dead_frames[N_DEAD_FRAMES];
static UInt n_dead_frames;
ULong lifetime_restores_due;

static Addr start_of(const Watch *watch) {
    return *thread_register(thread_running, watch->facts.reg) + watch->facts.offset;
}

/* Recursion makes endless different stacks, so a busy watch gets only the innermost frames. */
static const LifeEvent *mark(Watch *watch, LifeEventKind kind, Addr start) {
    Thread *thread = thread_running;
    CodePoint point = thread_point_at(thread, watch->facts.place);
    thread->point = &point;
    const Trace *trace = trace_for_history(thread->tid, &watch->traces);
    thread->point = NULL;
    const LifeEvent *event = life_event(kind, trace, watch->facts.size, watch->facts.frame_end, NULL);
    life_event_mark(event, start, (Span){start, start + event->size});
    site_epoch++;
    return event;
}

void lifetime_on_scope(Watch *watch) {
    Addr start = start_of(watch);
    if (shadow_covers(start, watch->facts.size) && !shadow_is_untouched(start, watch->facts.size))
        mark(watch, LIFE_SCOPE, start);
}

void lifetime_on_return(Watch *watch) {
    Addr start = start_of(watch);
    if (!shadow_covers(start, watch->facts.size))
        return;
    dead_frames[n_dead_frames++ % N_DEAD_FRAMES] = (DeadFrame){mark(watch, LIFE_RETURN, start), start};
    lifetime_restores_due = RESTORES_AFTER_RETURN;
}

/* A dead frame that reaches up to the running one is on the same stack. Any other may be on a stack that is in use. */
void lifetime_on_unused_stack(Watch *watch) {
    Addr lowest_used = VG_MIN(start_of(watch), *thread_register(thread_running, ARCH_SP));
    for (UInt age = N_DEAD_FRAMES; age > 0; age--) {
        DeadFrame *dead = &dead_frames[(n_dead_frames - age) % N_DEAD_FRAMES];
        if (dead->event == NULL || lowest_used <= dead->start || lowest_used > dead->start + dead->event->frame_end)
            continue;
        Addr end = VG_MIN(lowest_used, dead->start + dead->event->size);
        life_event_mark(dead->event, dead->start, (Span){VG_MAX(dead->start, end - MOST_RESTORED_BYTES), end});
    }
    site_epoch++;
    if (--lifetime_restores_due == 0)
        VG_(memset)(dead_frames, 0, sizeof dead_frames);
}
