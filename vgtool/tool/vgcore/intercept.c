#include "vgcore/intercept.h"

#include "pub_tool_libcassert.h"

#include "vgcore/private.h"

enum { MOST_SYSCALLS = 1024 };

/* The core looks a call up, tells the tool of it, and runs its handler, all without letting another thread in. */
static struct {
    const CoreSyscall *handlers; /* the core's own */
    Bool is_answered;
    UWord error;
} current;

void intercept_answer(UWord error) {
    current.is_answered = True;
    current.error = error;
}

static void before(ThreadId tid, void *layout, void *arguments, CoreSyscallStatus *status, UWord *flags) {
    Bool is_answered = current.is_answered;
    UWord error = current.error;
    if (!is_answered || error == 0)
        current.handlers->before(tid, layout, arguments, status, flags);
    if (is_answered) {
        *status = (CoreSyscallStatus){CORE_SYSCALL_COMPLETE,
                                      error != 0 ? VG_(mk_SysRes_Error)(error) : VG_(mk_SysRes_Success)(0)};
        *flags = 0; /* such as "may block" */
    }
}

const CoreSyscall *__wrap_vgModuleLocal_get_linux_syscall_entry(UInt number) {
    static CoreSyscall entries[MOST_SYSCALLS];
    current.handlers = __real_vgModuleLocal_get_linux_syscall_entry(number);
    current.is_answered = False;
#if CORE_VERSION < 319
    /* glibc 2.35 and later try rseq in each thread. This core refuses it like later ones, but with a warning. */
    static const CoreSyscall refused = {before, NULL};
    if (number == LINUX_NR_RSEQ) {
        intercept_answer(VKI_ENOSYS);
        return &refused;
    }
#endif
    if (current.handlers == NULL)
        return NULL;
    tl_assert(number < MOST_SYSCALLS);
    entries[number] = (CoreSyscall){before, current.handlers->after};
    return &entries[number];
}
