/* Helps the tool write its own files and messages, and notices when the core cannot write the log or the XML. */
#ifndef UNDEFGRIND_VGCORE_OUTPUT_H
#define UNDEFGRIND_VGCORE_OUTPUT_H

#include "pub_tool_basics.h"

/* Calls `on_lost` at the first write to the log or the XML that fails for want of room. It must not print to either. */
void output_watch(void (*on_lost)(const HChar *stream, Int error));

/* Opens a file for writing, among the descriptors that the client cannot touch. Returns -errno on failure. */
Int output_open(const HChar *path, Bool truncate);

const HChar *output_strerror(Int error);

#endif
