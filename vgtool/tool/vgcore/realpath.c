/* Takes the place of the core's VG_(realpath), through the linker's --wrap.

   The core answers readlink("/proc/self/exe") with it. In Valgrind 3.27 it follows one link only, and resolves a
   relative target against the working directory. That breaks $ORIGIN for a program started through a link, such as the
   python of a conda or virtual environment. Older cores do not have the function. */
#include "pub_tool_basics.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_vki.h"

#include "vgcore/private.h"

enum { OPEN_PATH_ONLY = 010000000 }; /* O_PATH */

/* `resolved` holds VKI_PATH_MAX bytes. Returns False if there is no such file. */
Bool __wrap_vgPlain_realpath(const HChar *path, HChar *resolved) {
    Int fd = VG_(fd_open)(path, OPEN_PATH_ONLY, 0);
    if (fd < 0)
        return False;
    HChar link[32];
    VG_(sprintf)(link, "/proc/self/fd/%d", fd);
    SSizeT length = VG_(readlink)(link, resolved, VKI_PATH_MAX - 1);
    VG_(close)(fd);
    if (length < 0)
        return False;
    resolved[length] = '\0';
    return True;
}
