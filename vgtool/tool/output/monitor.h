/* The commands that gdb's `monitor` and vgdb send. */
#ifndef UNDEFGRIND_OUTPUT_MONITOR_H
#define UNDEFGRIND_OUTPUT_MONITOR_H

#include "pub_tool_basics.h"

/* Returns False for a command that is not the tool's. */
Bool monitor_command(ThreadId tid, const HChar *command);

#endif
