#include "frameworks/openmp.h"

#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "frameworks/adapter.h"
#include "hooks/hooks.h"

typedef struct {
    Bool in_region;
    ThreadId primary; /* VG_INVALID_THREADID unless it is a worker */
} TeamMember;

static TeamMember *threads;

void openmp_on_thread_create(ThreadId parent, ThreadId child) {
    if (parent != VG_INVALID_THREADID)
        threads[child] = (TeamMember){.primary = threads[parent].in_region ? parent : VG_INVALID_THREADID};
}

ThreadId openmp_primary_thread(ThreadId tid) {
    return threads[threads[tid].primary].in_region ? threads[tid].primary : tid;
}

/* Only the outermost region's end matters. */
static Bool on_parallel(HookCall *call) {
    Bool is_outermost = !threads[call->tid].in_region;
    threads[call->tid].in_region = True;
    return is_outermost;
}

static void after_parallel(HookCall *call) {
    threads[call->tid].in_region = False;
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = "GOMP_parallel", .on_entry = on_parallel, .on_return = after_parallel},
        {.symbol = "GOMP_parallel@*", .on_entry = on_parallel, .on_return = after_parallel},
        {.symbol = "__kmpc_fork_call", .on_entry = on_parallel, .on_return = after_parallel},
    };
    threads = VG_(calloc)("tensor.openmp", VG_N_THREADS, sizeof *threads);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter openmp_adapter = {.init = init};
