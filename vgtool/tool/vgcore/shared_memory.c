#include "vgcore/shared_memory.h"

#include "pub_tool_libcfile.h"

#include "vgcore/private.h"

/* The core has no function for an anonymous shared mapping, but one of /dev/zero is the same. */
void *shared_memory_allocate(SizeT size) {
    Int fd = VG_(fd_open)("/dev/zero", VKI_O_RDWR, 0);
    if (fd < 0)
        return NULL;
    SysRes mapped = VG_(am_shared_mmap_file_float_valgrind)(size, VKI_PROT_READ | VKI_PROT_WRITE, fd, 0);
    VG_(close)(fd);
    return sr_isError(mapped) ? NULL : (void *)sr_Res(mapped);
}
