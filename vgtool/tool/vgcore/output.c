#include "vgcore/output.h"

#include "pub_tool_vki.h"
#include "pub_tool_libcfile.h"

#include "vgcore/private.h"

enum { NAME_TOO_LONG = 36, LINK_LOOP = 40, OVER_QUOTA = 122 }; /* errno values that the core has no words for */

static void (*report_loss)(const HChar *stream, Int error);

void output_watch(void (*on_lost)(const HChar *stream, Int error)) {
    report_loss = on_lost;
}

/* The core ignores a failure to write its own output. */
Int __wrap_vgPlain_write(Int fd, const void *bytes, Int count) {
    static Bool lost;
    Int result = __real_vgPlain_write(fd, bytes, count);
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
