/* Tells a branch on garbage that decides something from one that does not, as when a compiler tests an optional's
   payload before its flag. */
#ifndef UNDEFGRIND_LOOKAHEAD_LOOKAHEAD_H
#define UNDEFGRIND_LOOKAHEAD_LOOKAHEAD_H

#include "pub_tool_basics.h"

/* Called from generated code at a branch whose condition is undefined, with the guest state, its shadow and memory as
   both successors would find them. Returns True only if the code is optimised, and the program does the same
   whichever it takes. */
Bool lookahead_branch_is_harmless(ThreadId tid, Addr taken, Addr not_taken);

/* Code in the range has been unmapped, or its translations were discarded. */
void lookahead_forget(Addr start, SizeT size);

#endif
