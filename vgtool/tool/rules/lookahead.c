#include "rules/lookahead.h"

Bool lookahead_branch_is_harmless(ThreadId tid, Addr taken, Addr not_taken) {
    (void)tid;
    return taken == not_taken;
}

void lookahead_forget(Addr start, SizeT size) {
    (void)start, (void)size;
}
