#include "vgcore/process.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "vgcore/private.h"

enum {
    LINUX_NR_CLOSE_RANGE = 436,
    LINUX_F_DUPFD_CLOEXEC = 1030,
    LINUX_SOCK_CLOEXEC = 0x80000,
    LINUX_MSG_DONTWAIT = 0x40,
    LINUX_POLLOUT = 4,
    LINUX_PR_GET_CHILD_SUBREAPER = 37,
    STACK_WORDS = 1024,
};

/* A go-between starts the helper and exits, which leaves the helper an orphan. Until the exec all three share memory,
   so they talk through this. The go-between has no exit signal, so a plain wait() does not see it either. */
static struct {
    const HChar *const *argv;
    Int socket;
    Bool stay; /* orphans would come back to the client, so the go-between lives as long as the helper */
    volatile Int pid;
    volatile UWord error;
} launch;

static UWord go_between_stack[STACK_WORDS] __attribute__((aligned(16)));
static UWord helper_stack[STACK_WORDS] __attribute__((aligned(16)));

/* Goes past the wrapper, which would give the helper the client's limits. */
static SysRes call(UWord number, UWord a1, UWord a2, UWord a3, UWord a4) {
    return __real_vgPlain_do_syscall(number, a1, a2, a3, a4, 0, 0, 0, 0);
}

static void close_from(Int first) {
    if (sr_isError(call(LINUX_NR_CLOSE_RANGE, first, ~0U, 0, 0)))
        for (Int fd = first; fd < VG_(fd_hard_limit) + 64; fd++)
            call(__NR_close, fd, 0, 0, 0);
}

static Word run_helper(void *unused __attribute__((unused))) {
    static const HChar *const environment[] = {NULL};
    launch.error = sr_Err(call(__NR_execve, (UWord)launch.argv[0], (UWord)launch.argv, (UWord)environment, 0));
    return 1;
}

static Word run_go_between(void *unused __attribute__((unused))) {
    call(__NR_setsid, 0, 0, 0, 0);
    call(__NR_dup2, launch.socket, 0, 0, 0);
    call(__NR_fcntl, 0, VKI_F_SETFD, 0, 0);
    call(__NR_dup2, 0, 1, 0, 0);
    close_from(2);
    call(__NR_open, (UWord) "/dev/null", VKI_O_WRONLY, 0, 0);
    Long pid =
        core_clone(run_helper, helper_stack + STACK_WORDS, VKI_CLONE_VM | VKI_CLONE_VFORK, NULL, NULL, NULL, NULL);
    if (pid < 0)
        launch.error = -pid;
    launch.pid = (Int)pid;
    if (launch.stay && pid > 0) {
        call(__NR_close, 0, 0, 0, 0);
        call(__NR_close, 1, 0, 0, 0);
        call(__NR_wait4, pid, 0, __VKI_WALL, 0);
    }
    return 0;
}

static Bool client_adopts_orphans(void) {
    Int is_subreaper = 0;
    call(__NR_prctl, LINUX_PR_GET_CHILD_SUBREAPER, (UWord)&is_subreaper, 0, 0);
    return is_subreaper || VG_(getpid)() == 1;
}

static Bool reap(Int pid, UWord flags) {
    SysRes result;
    do
        result = call(__NR_wait4, pid, 0, (UInt)__VKI_WCLONE | flags, 0);
    while (sr_isError(result) && sr_Err(result) == VKI_EINTR);
    return sr_isError(result) || sr_Res(result) != 0;
}

/* Returns 0 or an errno value. */
static UWord launch_helper(const HChar *const *argv, Int socket) {
    static Int staying; /* an earlier go-between, which may still be on its stack */
    if (staying != 0) {
        if (!reap(staying, VKI_WNOHANG))
            call(__NR_kill, staying, VKI_SIGKILL, 0, 0);
        reap(staying, 0);
        staying = 0;
    }
    launch.argv = argv;
    launch.socket = socket;
    launch.stay = client_adopts_orphans();
    launch.pid = 0;
    launch.error = 0;
    Long pid = core_clone(run_go_between, go_between_stack + STACK_WORDS, VKI_CLONE_VM, NULL, NULL, NULL, NULL);
    if (pid < 0)
        return -pid;
    if (!launch.stay) {
        reap((Int)pid, 0);
    } else {
        while (launch.pid == 0 && !reap((Int)pid, VKI_WNOHANG))
            VG_(poll)(NULL, 0, 1);
        staying = (Int)pid;
    }
    return launch.pid == 0 ? VKI_ECHILD : launch.error;
}

const HChar *process_start(Process *process, const HChar *const *argv) {
    Int ends[2] = {-1, -1};
    SysRes result = call(__NR_socketpair, VKI_AF_UNIX, VKI_SOCK_STREAM | LINUX_SOCK_CLOEXEC, 0, (UWord)ends);
    if (sr_isError(result))
        return VG_(strerror)(sr_Err(result));
    result = call(__NR_fcntl, ends[0], LINUX_F_DUPFD_CLOEXEC, VG_(fd_hard_limit), 0);
    VG_(close)(ends[0]);
    UWord error = sr_isError(result) ? sr_Err(result) : launch_helper(argv, ends[1]);
    VG_(close)(ends[1]);
    *process = (Process){sr_isError(result) ? -1 : (Int)sr_Res(result), launch.pid};
    if (error == 0)
        return NULL;
    process_drop(process);
    return VG_(strerror)(error);
}

static ProcessStatus transfer(const Process *process, Bool sending, Addr data, SizeT size, Int timeout_ms) {
    while (size > 0) {
        struct vki_pollfd ready = {process->socket, sending ? LINUX_POLLOUT : VKI_POLLIN, 0};
        SysRes result = VG_(poll)(&ready, 1, timeout_ms);
        if (!sr_isError(result) && sr_Res(result) == 0)
            return PROCESS_SILENT;
        result = call(sending ? __NR_sendto : __NR_recvfrom, process->socket, data, size,
                      VKI_MSG_NOSIGNAL | LINUX_MSG_DONTWAIT);
        if (sr_isError(result) && (sr_Err(result) == VKI_EINTR || sr_Err(result) == VKI_EAGAIN))
            continue;
        if (sr_isError(result) || sr_Res(result) == 0)
            return PROCESS_GONE;
        data += sr_Res(result);
        size -= sr_Res(result);
    }
    return PROCESS_OK;
}

ProcessStatus process_send(const Process *process, const void *data, SizeT size, Int timeout_ms) {
    return transfer(process, True, (Addr)data, size, timeout_ms);
}

ProcessStatus process_receive(const Process *process, void *data, SizeT size, Int timeout_ms) {
    return transfer(process, False, (Addr)data, size, timeout_ms);
}

void process_drop(Process *process) {
    if (process->socket >= 0)
        VG_(close)(process->socket);
    process->socket = -1;
}

void process_kill(const Process *process) {
    call(__NR_kill, process->pid, VKI_SIGKILL, 0, 0);
}
