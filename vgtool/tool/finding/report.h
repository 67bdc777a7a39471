/* The engine's whole view of reporting. Each function may be called millions of times for one cause. */
#ifndef UNDEFGRIND_FINDING_REPORT_H
#define UNDEFGRIND_FINDING_REPORT_H

#include "origin/flow.h"

typedef enum {
    FINDING_CONDITION,
    FINDING_VALUE,
    FINDING_SYSCALL_PARAM,
    FINDING_CLIENT_CHECK,
    FINDING_DEVICE_COPY,
    FINDING_INVALID_FREE,
} FindingKind;

/* Called from the tool's functions of the same names. report_pre_clo_init declares the tool's errors, suppressions and
   XML to the core. */
void report_pre_clo_init(void);
Bool report_process_option(const HChar *option);
void report_print_usage(void);
void report_post_clo_init(void);
void report_fini(Int exit_code);

/* The core allows one callback for each event, so the engine passes these on. */
void report_before_exec(ThreadId tid, Addr path);
void report_after_failed_exec(void);

/* A use of a value of `size` bytes that has undefined bits. `parameter` is a system call's, as in "write(fd)", or NULL.
 */
void report_value_use(ThreadId tid, FindingKind kind, const Trace *where, const Shadow *value, UInt size,
                      const HChar *parameter);

/* Checks mapped memory, and reports what is undefined in it. `what` is a system call's parameter, the function that
   copies to a device, or NULL. Returns the first undefined address, or 0. */
Addr report_memory_use(ThreadId tid, FindingKind kind, Addr a, SizeT size, const HChar *what);

/* `a` is not the start of a live block. object_at says what it is. */
void report_invalid_free(ThreadId tid, const Trace *where, Addr a);

/* Something went wrong that leaves the client partly unchecked. Says so, and marks the run's report as not clean. */
void report_fault(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* The same, for a run that cannot go on. Exits with a failure. */
__attribute__((noreturn)) void report_fatal(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* gdb's monitor commands, and the requests about findings, such as Memcheck's leak checks.
   Returns False for any other request. */
Bool report_handle_request(ThreadId tid, const UWord *arguments, UWord *result);

#endif
