/* Memcheck's client requests that set, get and check definedness. Any mapped memory counts as addressable. */
#include "pub_tool_basics.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_vki.h"

#include "memcheck.h"

#include "base/bytes.h"
#include "events/events.h"
#include "finding/report.h"
#include "memory/owner.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

/* What GET_VBITS and SET_VBITS return. */
enum { VBITS_DONE = 1, VBITS_NOT_ADDRESSABLE = 3 };

enum { MOST_WARNINGS = 10 };

Bool request_range_is_mapped(const HChar *request, Addr a, SizeT size) {
    static UInt n_warnings;
    if (size == 0 || client_is_mapped(a, size))
        return True;
    if (n_warnings++ < MOST_WARNINGS)
        VG_(umsg)("Warning: %s was refused: the %lu bytes at 0x%lx are not all mapped\n", request, size, a);
    return False;
}

/* A tensor or a labelled region keeps its name. Elsewhere, the request is the origin. */
static void note_request(ThreadId tid, Addr a, SizeT size) {
    Span span;
    const Object *region = region_around(a, &span);
    if (region != NULL && (region->tag != NULL || region->label != NULL || region->type != NULL) &&
        a + size <= span.end)
        return;
    region_add(tid, &(Object){.kind = OBJECT_CLIENT, .start = a, .size = size, .born = trace_of_thread(tid)});
}

static void make_undefined(ThreadId tid, const HChar *request, Addr a, SizeT size) {
    if (size == 0 || !request_range_is_mapped(request, a, size))
        return;
    note_request(tid, a, size);
    shadow_mark_fresh(a, size);
}

/* The first address of the range that is not mapped, or 0. */
static Addr first_unmapped(Addr a, SizeT size) {
    if (size == 0 || client_is_mapped(a, size))
        return 0;
    SizeT good = 0;
    for (SizeT bad = size; bad - good > 1;) {
        SizeT middle = good + (bad - good) / 2;
        *(client_is_mapped(a, middle) ? &good : &bad) = middle;
    }
    return a + good != 0 ? a + good : 1;
}

static Addr check_defined(ThreadId tid, Addr a, SizeT size) {
    if (!request_range_is_mapped("CHECK_MEM_IS_DEFINED", a, size))
        return first_unmapped(a, size);
    return size != 0 ? report_memory_use(tid, FINDING_CLIENT_CHECK, a, size, NULL) : 0;
}

static UWord get_bits(Addr a, Addr bits, SizeT size) {
    if (size == 0)
        return VBITS_DONE;
    return client_is_mapped(a, size) && client_write(bits, shadow_bits(a), size) ? VBITS_DONE : VBITS_NOT_ADDRESSABLE;
}

static UWord set_bits(ThreadId tid, Addr a, Addr bits, SizeT size) {
    if (size == 0)
        return VBITS_DONE;
    if (!client_is_mapped(a, size) || !client_is_readable(bits, size))
        return VBITS_NOT_ADDRESSABLE;
    shadow_mark_fresh(a, size);
    bytes_move(shadow_bits(a), (const void *)bits, size);
    if (shadow_defined_prefix(a, size) < size)
        note_request(tid, a, size);
    return VBITS_DONE;
}

Bool annotations_handle_request(ThreadId tid, const UWord *arguments, UWord *result) {
    Addr a = arguments[1];
    SizeT size = arguments[2];
    *result = -1UL;
    switch (arguments[0]) {
    case VG_USERREQ__MAKE_MEM_NOACCESS:
        make_undefined(tid, "MAKE_MEM_NOACCESS", a, size);
        return True;
    case VG_USERREQ__MAKE_MEM_UNDEFINED:
        make_undefined(tid, "MAKE_MEM_UNDEFINED", a, size);
        return True;
    case VG_USERREQ__MAKE_MEM_DEFINED:
        if (request_range_is_mapped("MAKE_MEM_DEFINED", a, size))
            shadow_mark_defined(a, size);
        return True;
    case VG_USERREQ__MAKE_MEM_DEFINED_IF_ADDRESSABLE: {
        Addr end = first_unmapped(a, size);
        shadow_mark_defined(a, end == 0 ? size : client_is_mapped(a, 1) ? end - a : 0);
        return True;
    }
    case VG_USERREQ__CHECK_MEM_IS_ADDRESSABLE:
        *result = first_unmapped(a, size);
        return True;
    case VG_USERREQ__CHECK_MEM_IS_DEFINED:
        *result = check_defined(tid, a, size);
        return True;
    case VG_USERREQ__GET_VBITS:
        *result = get_bits(a, arguments[2], arguments[3]);
        return True;
    case VG_USERREQ__SET_VBITS:
        *result = set_bits(tid, a, arguments[2], arguments[3]);
        return True;
    default:
        return False;
    }
}
