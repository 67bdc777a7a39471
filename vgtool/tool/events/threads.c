/* Threads, signals, and the starts and stops of generated code. */
#include "pub_tool_basics.h"
#include "pub_tool_tooliface.h"

#include "events/events.h"
#include "events/fatal_access.h"
#include "events/leaks.h"
#include "hooks/hook_sites.h"
#include "instrument/plan.h"
#include "instrument/speculation.h"
#include "origin/collect.h"
#include "origin/site.h"
#include "shadow/shadow.h"
#include "shadow/thread.h"

static void (*on_new_thread)(ThreadId parent, ThreadId child);

static void on_start(ThreadId tid, ULong blocks_done) {
    (void)blocks_done;
    thread_running = thread_get(tid);
    site_epoch++;
}

static void on_stop(ThreadId tid, ULong blocks_done) {
    (void)blocks_done;
    Thread *thread = thread_get(tid);
    plan_catch_up(thread);
    speculation_restart_if_wrong(thread);
    fatal_access_check(tid);
    origins_collect_if_due();
    site_epoch++;
}

static void on_first_instruction(ThreadId tid) {
    thread_on_first_instruction(tid);
    hook_sites_forget_thread(tid);
    leaks_on_first_instruction(tid);
    preload_check_at_start();
}

static void before_signal(ThreadId tid, Int number, Bool on_alternate_stack) {
    (void)number, (void)on_alternate_stack;
    plan_catch_up(thread_get(tid));
    thread_on_interrupt(tid);
}

static void after_signal(ThreadId tid, Int number) {
    (void)number;
    thread_on_resume(tid);
}

/* The core tells of its writes to only a part of the frame, and names a range that starts a red zone below it. */
static void on_signal_frame(Addr a, SizeT size, ThreadId tid) {
    (void)tid;
    if (shadow_covers(a + ARCH_RED_ZONE_BYTES, size))
        shadow_mark_defined(a + ARCH_RED_ZONE_BYTES, size);
}

static void on_register_write(CorePart part, ThreadId tid, PtrdiffT offset, SizeT size) {
    if (part == Vg_CoreSignal && offset == ARCH_SP)
        thread_on_handler_entry(tid);
    else
        registers_mark_defined(tid, offset, size);
}

static void on_call_result(ThreadId tid, PtrdiffT offset, SizeT size, Addr function) {
    (void)function;
    registers_mark_defined(tid, offset, size);
}

static void on_create(ThreadId parent, ThreadId child) {
    thread_on_create(parent, child);
    on_new_thread(parent, child);
}

void threads_track(void (*new_thread_observer)(ThreadId parent, ThreadId child)) {
    on_new_thread = new_thread_observer;
    VG_(track_start_client_code)(on_start);
    VG_(track_stop_client_code)(on_stop);
    VG_(track_pre_thread_ll_create)(on_create);
    VG_(track_pre_thread_first_insn)(on_first_instruction);
    VG_(track_pre_deliver_signal)(before_signal);
    VG_(track_post_deliver_signal)(after_signal);
    VG_(track_new_mem_stack_signal)(on_signal_frame);
    VG_(track_post_reg_write)(on_register_write);
    VG_(track_post_reg_write_clientcall_return)(on_call_result);
}
