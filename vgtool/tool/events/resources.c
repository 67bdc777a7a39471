/* Answers the system calls that would hit the tool as well as the client: those that set limits, and those that lock or
   discard pages where the shadow lies. */
#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "events/events.h"
#include "memory/quarantine.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"
#include "vgcore/intercept.h"
#include "vgcore/limits.h"

enum { LINUX_MCL_CURRENT = 1, LINUX_MCL_FUTURE = 2, LINUX_MCL_ONFAULT = 4 };

/* As prlimit: either address may be 0. */
static UWord exchange_limit(UInt resource, Addr new_at, Addr old_at) {
    struct vki_rlimit old = limits_get(resource);
    struct vki_rlimit new;
    if (new_at != 0) {
        UWord error = client_read(&new, new_at, sizeof new) ? limits_set(resource, new) : VKI_EFAULT;
        if (error != 0)
            return error;
    }
    return old_at == 0 || client_write(old_at, &old, sizeof old) ? 0 : VKI_EFAULT;
}

static void check_growth(SizeT size) {
    if (limits_allow_mapping(size))
        return;
    quarantine_empty();
    if (!limits_allow_mapping(size))
        intercept_answer(VKI_ENOMEM);
}

/* The kernel would fill and lock terabytes of shadow, so nothing is locked. */
static UWord lock_all(UInt flags) {
    UInt scope = flags & ~LINUX_MCL_ONFAULT;
    return scope != 0 && (scope & ~(LINUX_MCL_CURRENT | LINUX_MCL_FUTURE)) == 0 ? 0 : VKI_EINVAL;
}

void resources_before_syscall(UInt number, const UWord *arguments) {
    switch (number) {
    case __NR_getrlimit:
        if (limits_are_emulated(arguments[0]) && arguments[1] != 0)
            intercept_answer(exchange_limit(arguments[0], 0, arguments[1]));
        break;
    case __NR_setrlimit:
        if (limits_are_emulated(arguments[0]) && arguments[1] != 0)
            intercept_answer(exchange_limit(arguments[0], arguments[1], 0));
        break;
    case __NR_prlimit64: {
        Int pid = (Int)arguments[0];
        if (limits_are_emulated(arguments[1]) && (pid == 0 || pid == VG_(getpid)() || pid == VG_(gettid)()))
            intercept_answer(exchange_limit(arguments[1], arguments[2], arguments[3]));
        break;
    }
    case __NR_execve:
    case __NR_execveat:
        limits_pass_on();
        break;
    case __NR_mmap:
        /* A fixed mapping mostly replaces one that is counted already. */
        if (!(arguments[3] & VKI_MAP_FIXED))
            check_growth(arguments[1]);
        break;
    case __NR_mremap:
        if (arguments[2] > arguments[1])
            check_growth(arguments[2] - arguments[1]);
        break;
    case __NR_mlockall:
        intercept_answer(lock_all(arguments[0]));
        break;
    case __NR_mlock:
    case __NR_mlock2:
    case __NR_madvise:
        /* To the client, nothing is mapped up there. */
        if (arguments[1] != 0 && !shadow_covers(arguments[0], arguments[1]))
            intercept_answer(arguments[0] + arguments[1] < arguments[0] ? VKI_EINVAL : VKI_ENOMEM);
        break;
    default:
        break;
    }
}
