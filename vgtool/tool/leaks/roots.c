#include "leaks/roots.h"

#include "pub_tool_aspacehl.h"
#include "pub_tool_aspacemgr.h"
#include "pub_tool_machine.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_rangemap.h"

#include "base/buffer.h"
#include "shadow/thread.h"

static RangeMap *dead_stacks; /* True for an address below a stack pointer */

static void set_dead(Span span, Bool is_dead) {
    if (dead_stacks == NULL)
        dead_stacks = VG_(newRangeMap)(VG_(malloc), "leaks.dead_stacks", VG_(free), False);
    if (span.start < span.end)
        VG_(bindRangeMap)(dead_stacks, span.start, span.end - 1, is_dead);
}

/* Empty unless a guard shows where the stack ends. A stack that the program has put into a larger array or mapping may
   have other data below it, and taking that for dead would invent leaks. */
static Span stack_of(ThreadId tid) {
    Addr highest = VG_(thread_get_stack_max)(tid);
    const NSegment *segment = VG_(am_find_nsegment)(highest);
    const NSegment *below = segment != NULL && segment->start != 0 ? VG_(am_find_nsegment)(segment->start - 1) : NULL;
    if (below == NULL || below->hasR || below->hasW || segment->kind != SkAnonC || segment->isCH)
        return (Span){0, 0};
    return (Span){segment->start, highest + 1};
}

void roots_note_stack(ThreadId tid) {
    Span stack = stack_of(tid);
    Addr sp = VG_(get_SP)(tid);
    SizeT red_zone = thread_get(tid)->words->activation & ACTIVATION_ZONE_LIVE ? ARCH_RED_ZONE_BYTES : 0;
    set_dead(stack, False);
    if (span_holds(stack, sp)) /* or else it is in a coroutine or on a signal stack */
        set_dead((Span){stack.start, sp - red_zone}, True);
}

void roots_note_all_stacks(void) {
    ThreadId tid;
    Addr sp, highest;
    VG_(thread_stack_reset_iter)(&tid);
    while (VG_(thread_stack_next)(&tid, &sp, &highest))
        roots_note_stack(tid);
}

void roots_forget_stacks(Addr a, SizeT size) {
    if (dead_stacks != NULL)
        set_dead((Span){a, a + size}, False);
}

/* Reading a device's memory may have an effect, or hang. */
static Bool is_device(const NSegment *segment) {
    return segment->kind == SkFileC && (VKI_S_ISCHR(segment->mode) || VKI_S_ISBLK(segment->mode)) &&
           !string_equals(VG_(am_get_filename)(segment), "/dev/zero");
}

static void scan_live_parts(Span span, const PointerVisitor *visitor) {
    while (span.start < span.end) {
        UWord first, last = ~0UL, is_dead = False;
        if (dead_stacks != NULL)
            VG_(lookupRangeMap)(&first, &last, &is_dead, dead_stacks, span.start);
        Addr end = VG_MIN(last, span.end - 1) + 1;
        if (!is_dead)
            words_scan((Span){span.start, end}, visitor);
        span.start = end;
    }
}

static const PointerVisitor *register_visitor;

static void visit_register(ThreadId tid, const HChar *name, UWord value) {
    (void)tid, (void)name;
    if (span_holds(register_visitor->targets, value))
        register_visitor->visit(value, 0);
}

void roots_scan(const PointerVisitor *visitor) {
    roots_note_all_stacks();
    Int n_starts;
    Addr *starts = VG_(get_segment_starts)(SkAnonC | SkFileC | SkShmC, &n_starts);
    for (Int i = 0; i < n_starts; i++) {
        const NSegment *segment = VG_(am_find_nsegment)(starts[i]);
        if (segment->hasR && segment->hasW && !segment->isCH && !is_device(segment))
            scan_live_parts((Span){segment->start, segment->end + 1}, visitor);
    }
    VG_(free)(starts);
    /* At exit, the core includes the threads that were still running, and leaves out the one that called exit. */
    register_visitor = visitor;
    VG_(apply_to_GP_regs)(visit_register);
}
