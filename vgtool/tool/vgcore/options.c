#include "vgcore/options.h"

#include "pub_tool_libcbase.h"

#include "vgcore/private.h"

const HChar *core_error_marker(Bool end) {
    return VG_(clo_error_markers)[end ? 1 : 0];
}

Bool core_suppression_wanted(void) {
    enum { NEVER, ASK, ALWAYS };
    if (VG_(clo_gen_suppressions) != ASK)
        return VG_(clo_gen_suppressions) == ALWAYS;
    Bool ask_again = True;
    Bool wanted = VG_(is_action_requested)("Print suppression", &ask_again);
    if (!ask_again)
        VG_(clo_gen_suppressions) = NEVER;
    return wanted;
}

Bool core_exits_on_first_error(void) {
    return VG_(clo_exit_on_first_error);
}

Bool core_traces_children(void) {
    return VG_(clo_trace_children);
}

const HChar *core_shown_directory(const HChar *directory) {
    Word n_prefixes = VG_(sizeXA)(VG_(clo_fullpath_after));
    if (directory == NULL || n_prefixes == 0)
        return "";
    for (Word i = 0; i < n_prefixes; i++) {
        const HChar *prefix = *(HChar **)VG_(indexXA)(VG_(clo_fullpath_after), i);
        const HChar *found = VG_(strstr)(directory, prefix);
        if (found != NULL)
            return found + VG_(strlen)(prefix);
    }
    return directory;
}

const HChar *core_extra_debuginfo_path(void) {
    return VG_(clo_extra_debuginfo_path);
}
