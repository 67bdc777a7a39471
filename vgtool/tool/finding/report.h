/* Takes the uses of undefined data that the engine meets, and makes findings of them. One bug in a loop is used
   millions of times, so each function is cheap when it is given a cause again. */
#ifndef UNDEFGRIND_FINDING_REPORT_H
#define UNDEFGRIND_FINDING_REPORT_H

#include "origin/flow.h"

typedef enum {
    FINDING_CONDITION,
    FINDING_VALUE,
    FINDING_SYSCALL_PARAM,
    FINDING_CLIENT_CHECK,
    FINDING_DEVICE_COPY,
    FINDING_WORKER_BATCH,
    FINDING_ARGUMENT,
    FINDING_RESULT,
    FINDING_INVALID_FREE,
    FINDING_LEAK, /* of any of the four kinds: see finding/leak.h */
    /* --check=bounds: see finding/bad_access.h */
    FINDING_INVALID_READ,
    FINDING_INVALID_WRITE,
    FINDING_UNADDRESSABLE_PARAM,
    FINDING_UNADDRESSABLE_CHECK,
    FINDING_MISMATCHED_FREE,
    FINDING_OVERLAP,
} FindingKind;

/* A use of a value of `size` bytes that has undefined bits. `parameter` is a system call's, as in "write(fd)", or NULL.
 */
void report_value_use(ThreadId tid, FindingKind kind, const Trace *where, const Shadow *value, UInt size,
                      const HChar *parameter);

/* Checks mapped memory, and reports what is undefined in it. `what` is a system call's parameter, the function that
   copies to a device, or NULL. Returns the first undefined address, or 0. */
Addr report_memory_use(ThreadId tid, FindingKind kind, Addr a, SizeT size, const HChar *what);

/* `a` is not the start of a live block. object_at says what it is. */
void report_invalid_free(ThreadId tid, const Trace *where, Addr a);

#endif
