/* gdb's commands about leaks, with the words that Memcheck takes. */
#ifndef UNDEFGRIND_OUTPUT_LEAK_MONITOR_H
#define UNDEFGRIND_OUTPUT_LEAK_MONITOR_H

#include "pub_tool_basics.h"

/* `rest` is the state of the VG_(strtok_r) that has taken the command's name. */
void monitor_leak_check(ThreadId tid, HChar **rest);
void monitor_block_list(HChar **rest);
void monitor_who_points_at(ThreadId tid, HChar **rest);

#endif
