/* The client requests about findings. */
#include "events/events.h"

#include "memcheck.h"
#include "undefgrind.h"

#include "events/leaks.h"
#include "finding/counts.h"
#include "output/monitor.h"
#include "vgcore/client.h"

/* The malloc replacement of later versions sends this. */
enum { REQUEST_VERIFY_ALIGNMENT = _VG_USERREQ__MEMCHECK_RECORD_OVERLAP_ERROR + 1 };

enum { CLIENT_TEXT_BYTES = 4096 };

static Bool begin_scope(Addr name) {
    HChar text[CLIENT_TEXT_BYTES];
    if (name != 0 && !client_read_string(text, sizeof text, name))
        return False;
    counts_begin_scope(name != 0 ? text : NULL);
    return True;
}

static SizeT copy_scope_text(Addr to, SizeT capacity) {
    SizeT length = buffer_length(finding_counts.scope_text);
    SizeT fitting = length < capacity ? length : capacity - 1;
    if (capacity > 0 && client_write(to + fitting, "", 1) && fitting > 0)
        client_write(to, buffer_string(finding_counts.scope_text), fitting);
    return length;
}

Bool report_handle_request(ThreadId tid, const UWord *arguments, UWord *result) {
    switch (arguments[0]) {
    case UNDEFGRIND_REQUEST_BEGIN_SCOPE:
        *result = begin_scope(arguments[1]);
        return True;
    case UNDEFGRIND_REQUEST_SCOPE_FINDINGS:
        *result = finding_counts.scope_causes;
        return True;
    case UNDEFGRIND_REQUEST_SCOPE_TEXT:
        *result = copy_scope_text(arguments[1], arguments[2]);
        return True;
    case VG_USERREQ__GDB_MONITOR_COMMAND: /* the core passes on what it does not know */
        *result = monitor_command(tid, (const HChar *)arguments[1]);
        return *result != 0;
    case REQUEST_VERIFY_ALIGNMENT:
        *result = 0;
        return True;
    default:
        return leaks_handle_request(tid, arguments, result);
    }
}
