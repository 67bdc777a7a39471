/* --pool-fn: functions of the client's that return fresh memory. */
#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "base/checks.h"
#include "events/events.h"
#include "hooks/hooks.h"
#include "memory/pool_room.h"
#include "shadow/shadow.h"

#define USAGE "Write FUNCTION:SIZE_ARG, where SIZE_ARG is the position of the size argument, from 0 to %d.\n"

typedef struct PoolFunction {
    Hook hook;
    struct PoolFunction *next;
    const HChar *option;
    UInt size_argument;
    Bool was_called;
} PoolFunction;

static PoolFunction *functions;

static Bool on_entry(HookCall *call) {
    if (check_is_on(CHECK_BOUNDS))
        pool_room_enter(call->tid, call->entry.sp);
    return True;
}

static void on_return(HookCall *call) {
    if (check_is_on(CHECK_BOUNDS))
        pool_room_leave(call->tid, call->entry.sp);
    PoolFunction *function = (PoolFunction *)call->hook->data;
    function->was_called = True;
    SizeT size = call->arguments[function->size_argument];
    if (call->result == 0 || size == 0)
        return;
    /* The upper half of a register that holds an int may be anything. */
    if (size >= SHADOW_CLIENT_LIMIT)
        size = (UInt)size;
    if (!request_range_is_mapped(function->option, call->result, size))
        return;
    region_add(call->tid, &(Object){OBJECT_POOL, call->result, size, .born = trace_at(call->tid, &call->entry)});
    shadow_mark_fresh(call->result, size);
    if (check_is_on(CHECK_BOUNDS))
        pool_room_forbid(call->tid, call->result + size);
}

Bool pools_process_option(const HChar *option) {
    const HChar *value;
    if (!VG_STR_CLO(option, "--pool-fn", value))
        return False;
    const HChar *colon = VG_(strrchr)(value, ':');
    HChar *end = NULL;
    Long position = colon != NULL ? VG_(strtoll10)(colon + 1, &end) : -1;
    if (colon == NULL || colon == value || end == colon + 1 || *end != '\0' || position < 0 ||
        position >= HOOK_MAX_ARGUMENTS) {
        VG_(fmsg_bad_option)(option, USAGE, HOOK_MAX_ARGUMENTS - 1);
        return True;
    }
    HChar *name = VG_(strdup)("undefgrind.pool_fn", value);
    name[colon - value] = '\0';
    PoolFunction *function = VG_(malloc)("undefgrind.pool_fn", sizeof *function);
    *function = (PoolFunction){.next = functions, .option = option, .size_argument = position};
    function->hook =
        (Hook){.symbol = name, .also_demangled = True, .on_entry = on_entry, .on_return = on_return, .data = function};
    functions = function;
    hooks_add(&function->hook);
    return True;
}

void pools_fini(void) {
    for (const PoolFunction *function = functions; function != NULL; function = function->next)
        if (!function->was_called)
            VG_(umsg)
    ("Warning: %s had no effect: no such function was called. Is it misspelt, inlined, cloned or stripped?\n",
     function->option);
}
