/* Memcheck's client requests that set, get and check definedness and addressability. */
#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"

#include "memcheck.h"

#include "base/bytes.h"
#include "base/checks.h"
#include "events/events.h"
#include "finding/bad_access.h"
#include "memory/addressable.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"
#include "vgcore/errors.h"

/* What GET_VBITS and SET_VBITS return. */
enum { VBITS_DONE = 1, VBITS_NOT_ADDRESSABLE = 3 };

/* The handles from CREATE_BLOCK that have not been discarded. */
static OSet *handles;

static Bool is_addressable(Addr a, SizeT size) {
    return addressable_prefix(a, size) == size;
}

static Bool is_whole_chunk(Addr a, SizeT size) {
    const Object *region = region_at(a);
    return region != NULL && region->start == a && region->size == size &&
           (region->mark == MARK_WHOLE_CHUNK || (region->kind == OBJECT_POOL && region->label == NULL));
}

/* Why the client makes the range undefined, judging by what it holds until then. */
static ClientMark purpose_of_marking(ThreadId tid, Addr a, SizeT size) {
    if (is_whole_chunk(a, size))
        return MARK_WHOLE_CHUNK;
    if (!is_addressable(a, size))
        return MARK_NEW_MEMORY;
    if (shadow_undefined_prefix(a, size) < size)
        return MARK_LIVE_DATA;
    /* A test may mark a key that it has never filled, or mark it again. An allocator hands out a part of its arena. */
    Object owner;
    object_at(tid, a, &owner);
    Bool is_key = owner.mark == MARK_LIVE_DATA || owner.kind == OBJECT_STACK;
    return is_key ? MARK_LIVE_DATA : MARK_NEW_MEMORY;
}

static void define_if_addressable(Addr a, SizeT size) {
    for (SizeT done = 0, run; done < size; done += run) {
        Access access = access_at(a + done, &run);
        run = VG_MIN(run, size - done);
        if (access == ACCESS_ALLOWED)
            shadow_mark_defined(a + done, run);
    }
}

/* Returns the first address that is not addressable, or 0. Address 0 itself is returned as 1. */
static Addr check_addressable(ThreadId tid, const HChar *request, Addr a, SizeT size) {
    static const HChar *const reasons[] = {
        [ACCESS_UNMAPPED] = "is not mapped",
        [ACCESS_BETWEEN_BLOCKS] = "is outside every heap block",
        [ACCESS_FREED] = "has been freed",
        [ACCESS_FORBIDDEN] = "was marked as not addressable",
    };
    SizeT prefix = addressable_prefix(a, size);
    if (prefix == size)
        return 0;
    SizeT run;
    if (check_is_on(CHECK_BOUNDS))
        report_bad_access(&(Use){FINDING_UNADDRESSABLE_CHECK, .where = trace_of_thread(tid)},
                          (Occurrence){.tid = tid, .address = a, .size = size, .offset = prefix});
    else if (!errors_disabled(tid))
        request_warn("Warning: %s failed: 0x%lx %s\n", request, a + prefix, reasons[access_at(a + prefix, &run)]);
    return VG_MAX(a + prefix, 1);
}

static Addr check_defined(ThreadId tid, Addr a, SizeT size) {
    Addr unaddressable = check_addressable(tid, "CHECK_MEM_IS_DEFINED", a, size);
    if (check_is_on(CHECK_BOUNDS) || !client_is_mapped(a, size))
        size = addressable_prefix(a, size);
    Addr undefined = size != 0 ? report_memory_use(tid, FINDING_CLIENT_CHECK, a, size, NULL) : 0;
    return undefined != 0 && (unaddressable == 0 || undefined < unaddressable) ? undefined : unaddressable;
}

static UWord get_bits(Addr a, Addr bits, SizeT size) {
    if (size == 0)
        return VBITS_DONE;
    if (!is_addressable(a, size) || !is_addressable(bits, size))
        return VBITS_NOT_ADDRESSABLE;
    return client_write(bits, shadow_bits(a), size) ? VBITS_DONE : VBITS_NOT_ADDRESSABLE;
}

static UWord set_bits(ThreadId tid, Addr a, Addr bits, SizeT size) {
    if (size == 0)
        return VBITS_DONE;
    if (!is_addressable(a, size) || !is_addressable(bits, size) || !client_is_readable(bits, size))
        return VBITS_NOT_ADDRESSABLE;
    ClientMark mark = purpose_of_marking(tid, a, size);
    shadow_mark_fresh(a, size);
    bytes_move(shadow_bits(a), (const void *)bits, size);
    if (shadow_defined_prefix(a, size) < size)
        request_note_mark(tid, a, size, mark);
    return VBITS_DONE;
}

static Bool set_ignored(Addr a, SizeT size, Bool is_ignored) {
    if (size == 0)
        return False;
    if (a < SHADOW_CLIENT_LIMIT)
        access_set_ignored((Span){a, a + VG_MIN(size, SHADOW_CLIENT_LIMIT - a)}, is_ignored);
    return True;
}

/* Memcheck shows a block's description only with an invalid access, so none is kept. */
static UWord create_handle(void) {
    static UWord n_created;
    if (handles == NULL)
        handles = VG_(OSetWord_Create)(VG_(malloc), "undefgrind.handles", VG_(free));
    VG_(OSetWord_Insert)(handles, n_created);
    return n_created++;
}

static Bool can_mark(const HChar *request, Addr a, SizeT size) {
    return size != 0 && request_range_is_mapped(request, a, size);
}

Bool annotations_handle_request(ThreadId tid, const UWord *arguments, UWord *result) {
    Addr a = arguments[1];
    SizeT size = arguments[2];
    *result = -1UL;
    switch (arguments[0]) {
    case VG_USERREQ__MAKE_MEM_NOACCESS:
        if (can_mark("MAKE_MEM_NOACCESS", a, size))
            request_forbid(tid, a, size);
        return True;
    case VG_USERREQ__MAKE_MEM_UNDEFINED:
        if (can_mark("MAKE_MEM_UNDEFINED", a, size)) {
            request_note_mark(tid, a, size, purpose_of_marking(tid, a, size));
            shadow_mark_fresh(a, size);
        }
        return True;
    case VG_USERREQ__MAKE_MEM_DEFINED:
        if (can_mark("MAKE_MEM_DEFINED", a, size)) {
            request_allow(tid, a, size);
            shadow_mark_defined(a, size);
        }
        return True;
    case VG_USERREQ__MAKE_MEM_DEFINED_IF_ADDRESSABLE:
        if (size <= ~a)
            define_if_addressable(a, size);
        return True;
    case VG_USERREQ__DISABLE_ADDR_ERROR_REPORTING_IN_RANGE:
    case VG_USERREQ__ENABLE_ADDR_ERROR_REPORTING_IN_RANGE:
        *result = set_ignored(a, size, arguments[0] == VG_USERREQ__DISABLE_ADDR_ERROR_REPORTING_IN_RANGE);
        return True;
    case VG_USERREQ__CREATE_BLOCK:
        if (a != 0 && size != 0)
            *result = create_handle();
        return True;
    case VG_USERREQ__DISCARD:
        *result = handles == NULL || !VG_(OSetWord_Remove)(handles, arguments[2]);
        return True;
    case VG_USERREQ__CHECK_MEM_IS_ADDRESSABLE:
        *result = check_addressable(tid, "CHECK_MEM_IS_ADDRESSABLE", a, size);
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
