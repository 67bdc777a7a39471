/* A framework's adapter: one file that defines an Adapter, and one row in adapters.c. */
#ifndef UNDEFGRIND_FRAMEWORKS_ADAPTER_H
#define UNDEFGRIND_FRAMEWORKS_ADAPTER_H

#include "pub_tool_basics.h"

/* Either function may be NULL. */
typedef struct {
    /* Runs before the client starts: add hooks and object observers here. */
    void (*init)(void);
    /* For private requests from its wrappers, from UNDEFGRIND_REQUEST_PRIVATE up. Returns False for any other. */
    Bool (*handle_request)(ThreadId tid, const UWord *arguments, UWord *result);
} Adapter;

/* Starts every adapter. Call from post_clo_init. */
void adapters_init(void);

/* Handles the requests of undefgrind.h and of the adapters' wrappers. Returns False for any other. */
Bool adapters_handle_request(ThreadId tid, const UWord *arguments, UWord *result);

/* Says, once for each framework, that its version or layout is unknown and that its memory gets plain heap origins.
   `reason` completes "... is not recognised: ". A wrapper sends UNDEFGRIND_REQUEST_UNKNOWN_VERSION instead. */
void adapter_unknown_version(const HChar *framework, const HChar *reason);

/* Says, once for each framework, that it recycles memory where the tool cannot see, so that silence is not taken for a
   clean run. `reason` completes "Bugs in ...'s memory may be missed: ", and `advice` is a sentence with no full stop.
 */
void adapter_hidden_pool(const HChar *framework, const HChar *reason, const HChar *advice);

/* Writes a notice of two sentences that fits neither of those. The caller sees to it that it is not repeated. */
void adapter_notice(const HChar *kind, const HChar *framework, const HChar *first, const HChar *second);

#endif
