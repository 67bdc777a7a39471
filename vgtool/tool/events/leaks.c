#include "events/leaks.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "memcheck.h"
#include "undefgrind.h"

#include "base/checks.h"
#include "events/events.h"
#include "leaks/roots.h"
#include "output/leak_check.h"
#include "output/options.h"
#include "vgcore/client.h"
#include "vgcore/high_heap.h"
#include "vgcore/intercept.h"

/* The thread that has ended last. If it runs again, the core is using it to make the libraries free their memory. */
static ThreadId ended_thread = VG_INVALID_THREADID;

static void on_thread_exit(ThreadId tid) {
    roots_note_stack(tid);
    ended_thread = tid;
}

void leaks_on_first_instruction(ThreadId tid) {
    if (tid == ended_thread)
        ended_thread = VG_INVALID_THREADID;
}

/* Before the C library frees its streams, it flushes them and moves the positions of their files. After _exit that must
   not happen: a forked child would print its parent's output again. */
void leaks_before_syscall(ThreadId tid, UInt number) {
    if (tid == ended_thread && (number == __NR_write || number == __NR_writev || number == __NR_lseek))
        intercept_answer(VKI_EBADF);
}

static void before_fork(ThreadId tid) {
    (void)tid;
    roots_note_all_stacks();
}

void leaks_post_clo_init(void) {
    if (!check_is_on(CHECK_LEAKS))
        return;
    leak_options_finish();
    high_heap_enable();
    inventory_visit_chunks = chunks_visit_live;
    VG_(needs_libc_freeres)();
    VG_(needs_cxx_freeres)();
    VG_(track_pre_thread_ll_exit)(on_thread_exit);
    VG_(atfork)(before_fork, NULL, NULL);
}

void leaks_fini(void) {
    if (check_is_on(CHECK_LEAKS))
        leak_check_at_exit();
}

static void check_on_request(ThreadId tid, UWord is_summary, UWord changes) {
    if (is_summary > 1 || changes >= N_LEAK_CHANGES) {
        request_warn("Warning: a leak check was ignored: its modes %lu and %lu are unknown\n", is_summary, changes);
        return;
    }
    LeakQuery query = leak_query_for(tid, is_summary ? LEAK_CHECK_SUMMARY : LEAK_CHECK_FULL, changes);
    leak_check(&query);
}

/* `places` are where the client wants the four numbers. */
static void give_totals(const UWord *places, Bool in_blocks) {
    const LeakTotals *totals = leak_check_totals();
    LeakAmount amounts[] = {totals->of_kind[LEAK_DEFINITE], totals->of_kind[LEAK_POSSIBLE],
                            totals->of_kind[LEAK_REACHABLE], totals->suppressed};
    leak_amount_add(&amounts[0], totals->of_kind[LEAK_INDIRECT]);
    for (UInt i = 0; i < sizeof amounts / sizeof *amounts; i++) {
        UWord number = in_blocks ? amounts[i].blocks : amounts[i].bytes;
        if (!client_write(places[i], &number, sizeof number))
            request_warn("Warning: a count of leaks cannot be written to 0x%lx\n", places[i]);
    }
}

Bool leaks_handle_request(ThreadId tid, const UWord *arguments, UWord *result) {
    switch (arguments[0]) {
    case UNDEFGRIND_REQUEST_SCOPE_LEAKS:
        if (check_is_on(CHECK_LEAKS))
            leak_check_for_scope(tid);
        break;
    case VG_USERREQ__DO_LEAK_CHECK:
    case VG_USERREQ__COUNT_LEAKS:
    case VG_USERREQ__COUNT_LEAK_BLOCKS:
        if (!check_is_on(CHECK_LEAKS))
            options_note_leak_request();
        else if (arguments[0] == VG_USERREQ__DO_LEAK_CHECK)
            check_on_request(tid, arguments[1], arguments[2]);
        else
            give_totals(arguments + 1, arguments[0] == VG_USERREQ__COUNT_LEAK_BLOCKS);
        break;
    default:
        return False;
    }
    *result = 0;
    return True;
}
