/* What system calls read and write. */
#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "events/bounds_events.h"
#include "events/events.h"
#include "events/leaks.h"
#include "finding/report.h"
#include "output/run.h"
#include "shadow/shadow.h"
#include "shadow/thread.h"
#include "vgcore/client.h"

enum {
    LINUX_MADV_DONTNEED = 4,
    LINUX_MADV_REMOVE = 9,
    LINUX_MADV_DONTNEED_LOCKED = 24,
    LINUX_MADV_GUARD_INSTALL = 102
};

/* The kernel stops at the first byte that it cannot read. */
static SizeT readable_prefix(Addr a, SizeT size) {
    SizeT length = 0;
    while (length < size && client_readable_end(a + length) != 0)
        length = client_readable_end(a + length) - a;
    return length < size ? length : size;
}

static void on_read(CorePart part, ThreadId tid, const HChar *what, Addr a, SizeT size) {
    if (part != Vg_CoreSysCall && part != Vg_CoreSysCallArgInMem)
        return;
    if (check_is_on(CHECK_BOUNDS))
        size = bounds_check_parameter(tid, what, a, size, False);
    size = readable_prefix(a, size);
    if (size != 0 && shadow_defined_prefix(a, size) < size)
        report_memory_use(tid, FINDING_SYSCALL_PARAM, a, size, what);
}

static void on_read_string(CorePart part, ThreadId tid, const HChar *what, Addr a) {
    SizeT size = 0;
    while (client_is_readable(a + size, 1) && *(const HChar *)(a + size++) != '\0')
        continue;
    on_read(part, tid, what, a, VG_MAX(size, 1));
}

static void before_write(CorePart part, ThreadId tid, const HChar *what, Addr a, SizeT size) {
    if (part == Vg_CoreSysCall && check_is_on(CHECK_BOUNDS))
        bounds_check_parameter(tid, what, a, size, True);
}

static void on_write(CorePart part, ThreadId tid, Addr a, SizeT size) {
    (void)part, (void)tid;
    if (!shadow_covers(a, size))
        return;
    shadow_mark_defined(a, size);
    if (check_is_on(CHECK_BOUNDS))
        bounds_undo_write(a, size);
}

static void on_register_read(CorePart part, ThreadId tid, const HChar *what, PtrdiffT offset, SizeT size) {
    (void)part;
    Shadow value;
    if (thread_get(tid)->words->undefined == 0)
        return;
    registers_read(tid, offset, size, &value);
    if (value.undefined.u64[0] != 0)
        report_value_use(tid, FINDING_SYSCALL_PARAM, trace_of_thread(tid), &value, size, what);
}

static void before_syscall(ThreadId tid, UInt number, UWord *arguments, UInt n_arguments) {
    (void)n_arguments;
    resources_before_syscall(number, arguments);
    leaks_before_syscall(tid, number);
    if (number == __NR_execve || number == __NR_execveat)
        report_before_exec(tid, arguments[number == __NR_execveat]);
}

static void after_syscall(ThreadId tid, UInt number, UWord *arguments, UInt n_arguments, SysRes result) {
    (void)tid, (void)n_arguments;
    if (number == __NR_execve || number == __NR_execveat)
        report_after_failed_exec();
    /* The core has no event for pages that the kernel takes back, and that will read as zeros. */
    if (number == __NR_madvise && !sr_isError(result) && shadow_covers(arguments[0], VG_PGROUNDUP(arguments[1])) &&
        (arguments[2] == LINUX_MADV_DONTNEED || arguments[2] == LINUX_MADV_REMOVE ||
         arguments[2] == LINUX_MADV_DONTNEED_LOCKED || arguments[2] == LINUX_MADV_GUARD_INSTALL))
        shadow_reset_pages(arguments[0], VG_PGROUNDUP(arguments[1]));
}

void syscalls_track(void) {
    VG_(track_pre_mem_read)(on_read);
    VG_(track_pre_mem_read_asciiz)(on_read_string);
    VG_(track_pre_mem_write)(before_write);
    VG_(track_post_mem_write)(on_write);
    VG_(track_pre_reg_read)(on_register_read);
    VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
}
