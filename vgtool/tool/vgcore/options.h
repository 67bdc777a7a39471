/* The options of Valgrind's core that the tool must honour, but which the core does not show to tools. */
#ifndef UNDEFGRIND_VGCORE_OPTIONS_H
#define UNDEFGRIND_VGCORE_OPTIONS_H

#include "pub_tool_basics.h"

/* The line of --error-markers, or NULL. */
const HChar *core_error_marker(Bool end);

/* --gen-suppressions: always, or if the user says so now. */
Bool core_suppression_wanted(void);

Bool core_exits_on_first_error(void);

Bool core_traces_children(void);

/* What --fullpath-after leaves of a source directory: often nothing. */
const HChar *core_shown_directory(const HChar *directory);

/* --extra-debuginfo-path, or NULL. */
const HChar *core_extra_debuginfo_path(void);

#endif
