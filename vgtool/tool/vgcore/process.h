/* Starts a helper program, such as the describer, and talks to it over a socket. The client must not notice: it gets
   no child to wait for and no signal, and the helper holds none of its descriptors. */
#ifndef UNDEFGRIND_VGCORE_PROCESS_H
#define UNDEFGRIND_VGCORE_PROCESS_H

#include "pub_tool_basics.h"

typedef struct {
    Int socket; /* the helper's standard input and output; -1 if there is no helper */
    Int pid;
} Process;

typedef enum { PROCESS_OK, PROCESS_GONE, PROCESS_SILENT } ProcessStatus;

/* Runs argv[0] in a session of its own, with an empty environment. It inherits the tool's blocked signals, and must
   exit at the end of its input. Returns NULL, or the system's reason for failing. One helper may run at a time. */
const HChar *process_start(Process *process, const HChar *const *argv);

/* These move all `size` bytes, unless the helper makes no progress for `timeout_ms`. */
ProcessStatus process_send(const Process *process, const void *data, SizeT size, Int timeout_ms);
ProcessStatus process_receive(const Process *process, void *data, SizeT size, Int timeout_ms);

/* Closes our end. A forked child calls this for the helper of its parent. */
void process_drop(Process *process);

/* For a helper that is PROCESS_SILENT, and so still owns its pid. */
void process_kill(const Process *process);

#endif
