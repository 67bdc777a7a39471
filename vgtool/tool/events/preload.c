/* The heap is seen only through the preload, so a program that runs without it must not pass for checked. */
#include "pub_tool_basics.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"

#include "undefgrind-config.h"

#include "events/direct_calls.h"
#include "events/events.h"
#include "output/run.h"

#define PRELOAD_NAME "vgpreload_undefgrind-" PLATFORM ".so"

static Bool started, is_static;

/* Before the first instruction, only the program and its loader are mapped, and a loader has a soname. */
static Bool has_loader(void) {
    for (const DebugInfo *object = VG_(next_DebugInfo)(NULL); object; object = VG_(next_DebugInfo)(object))
        if (VG_(strcmp)(VG_(DebugInfo_get_soname)(object), "NONE") != 0)
            return True;
    return False;
}

void preload_check_at_start(void) {
    if (started)
        return;
    started = True;

    HChar path[VG_(strlen)(VG_(libdir)) + sizeof "/" PRELOAD_NAME];
    VG_(sprintf)(path, "%s/" PRELOAD_NAME, VG_(libdir));
    struct vg_stat status;
    if (sr_isError(VG_(stat)(path, &status)))
        report_fatal("%s is missing, so the heap cannot be checked. Install undefgrind again", path);

    is_static = !has_loader();
    if (is_static)
        report_fault("%s is linked statically, so its heap is not checked. Link it dynamically", VG_(args_the_exename));
}

void preload_check_at_exit(void) {
    if (!is_static && !direct_calls_found_preload())
        report_fault("the heap was not checked, because the program's loader did not load " PRELOAD_NAME);
}
