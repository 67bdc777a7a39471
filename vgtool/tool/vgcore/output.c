#include "vgcore/output.h"

#include "pub_tool_vki.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_vkiscnums.h"

#include "vgcore/limits.h"
#include "vgcore/private.h"

enum { NAME_TOO_LONG = 36, LINK_LOOP = 40, OVER_QUOTA = 122 }; /* errno values that the core has no words for */

static void (*report_loss)(const HChar *stream, Int error);

void output_watch(void (*on_lost)(const HChar *stream, Int error)) {
    report_loss = on_lost;
}

/* A write past the hard limit on a file's size raises SIGXFSZ, which would kill the client once it is unblocked. */
static void discard_file_size_signal(void) {
    const UWord signals = 1UL << (VKI_SIGXFSZ - 1);
    const struct vki_timespec no_wait = {0, 0};
    VG_(do_syscall)(__NR_rt_sigtimedwait, (UWord)&signals, 0, (UWord)&no_wait, sizeof signals, 0, 0, 0, 0);
}

/* All of the core's and the tool's writes come here. The core ignores a failure to write its own output. */
Int __wrap_vgPlain_write(Int fd, const void *bytes, Int count) {
    static Bool lost;
    limits_lift_file_size();
    Int result = __real_vgPlain_write(fd, bytes, count);
    limits_restore_file_size();
    if (result == -VKI_EFBIG)
        discard_file_size_signal();
    Bool no_room = result == -VKI_ENOSPC || result == -VKI_EFBIG || result == -VKI_EIO || result == -OVER_QUOTA;
    if (no_room && !lost && report_loss != NULL && (fd == VG_(log_output_sink).fd || fd == VG_(xml_output_sink).fd)) {
        lost = True;
        report_loss(fd == VG_(xml_output_sink).fd ? "XML file" : "log", -result);
    }
    return result;
}

Int output_open(const HChar *path, Bool truncate) {
    SysRes opened = VG_(open)(path, VKI_O_CREAT | VKI_O_WRONLY | VKI_O_APPEND | (truncate ? VKI_O_TRUNC : 0), 0666);
    if (sr_isError(opened))
        return -(Int)sr_Err(opened);
    Int fd = VG_(fcntl)((Int)sr_Res(opened), VKI_F_DUPFD, VG_(fd_hard_limit));
    VG_(close)((Int)sr_Res(opened));
    if (fd < 0)
        return -VKI_EMFILE;
    VG_(fcntl)(fd, VKI_F_SETFD, VKI_FD_CLOEXEC);
    return fd;
}

const HChar *output_strerror(Int error) {
    switch (error) {
    case NAME_TOO_LONG:
        return "File name too long";
    case LINK_LOOP:
        return "Too many levels of symbolic links";
    case OVER_QUOTA:
        return "Disk quota exceeded";
    default:
        return VG_(strerror)(error);
    }
}
