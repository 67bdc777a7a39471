/* Makes memory addressable or not, for the requests that say so. */
#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"

#include "events/events.h"
#include "memory/addressable.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

enum { MOST_WARNINGS = 10 };

void request_warn(const HChar *format, ...) {
    static UInt n_warnings;
    if (n_warnings == MOST_WARNINGS)
        return;
    n_warnings++;
    va_list arguments;
    va_start(arguments, format);
    VG_(vmessage)(Vg_UserMsg, format, arguments);
    va_end(arguments);
}

Bool request_range_is_mapped(const HChar *request, Addr a, SizeT size) {
    if (size == 0 || client_is_mapped(a, size))
        return True;
    request_warn("Warning: %s was refused: the %lu bytes at 0x%lx are not all mapped\n", request, size, a);
    return False;
}

/* Whether the range lies in one tensor or labelled region. */
static Bool has_name(Addr a, SizeT size) {
    const Object *first = region_at(a);
    if (first == NULL || (first->tag == NULL && first->label == NULL && first->type == NULL))
        return False;
    Span span = {a, a};
    while (span.end < a + size) {
        const Object *next = region_around(span.end, &span);
        if (next == NULL || next->instance != first->instance)
            return False;
    }
    return True;
}

void request_note_mark(ThreadId tid, Addr a, SizeT size, ClientMark mark) {
    if (has_name(a, size))
        region_set_mark(a, size, mark);
    else
        region_add(tid, &(Object){OBJECT_CLIENT, a, size, .born = trace_of_thread(tid), .mark = mark});
}

void request_forbid(ThreadId tid, Addr a, SizeT size) {
    request_note_mark(tid, a, size, MARK_NO_ACCESS);
    shadow_mark_fresh(a, size);
}

void request_allow(ThreadId tid, Addr a, SizeT size) {
    region_allow(a, size, NULL);
    /* What is left belongs to the heap, whose own records must stay as they are. */
    SizeT prefix = addressable_prefix(a, size);
    SizeT run;
    if (prefix < size && access_at(a + prefix, &run) != ACCESS_UNMAPPED)
        request_note_mark(tid, a + prefix, size - prefix, MARK_NEW_MEMORY);
}
