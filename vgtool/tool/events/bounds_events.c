#include "events/bounds_events.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "undefgrind.h"

#include "events/memcpy_binding.h"
#include "memory/addressable.h"
#include "memory/quarantine.h"
#include "output/run.h"
#include "vgcore/client.h"

enum { USUAL_RED_ZONE_BYTES = 16 };

/* The last value of each option, or NULL. */
static const HChar *partial_loads_ok, *show_mismatched_frees, *keep_stacktraces, *big_blocks;

/* const HChar *: each --ignore-ranges option. */
static XArray *ignored_ranges;

static void note_value(const HChar *option, const HChar *prefix, const HChar **value) {
    if (string_starts_with(option, prefix))
        *value = string_copy(option + VG_(strlen)(prefix));
}

void bounds_note_option(const HChar *option) {
    const HChar *ranges = NULL;
    note_value(option, "--partial-loads-ok=", &partial_loads_ok);
    note_value(option, "--show-mismatched-frees=", &show_mismatched_frees);
    note_value(option, "--keep-stacktraces=", &keep_stacktraces);
    note_value(option, "--freelist-big-blocks=", &big_blocks);
    note_value(option, "--ignore-ranges=", &ranges);
    if (ranges != NULL && ignored_ranges == NULL)
        ignored_ranges = VG_(newXA)(VG_(malloc), "undefgrind.ignored_ranges", VG_(free), sizeof ranges);
    if (ranges != NULL)
        VG_(addToXA)(ignored_ranges, &ranges);
}

/* Both ends of a range belong to it. */
static void ignore_ranges(const HChar *list) {
    const HChar *rest = list;
    do {
        Addr first = 0, last = 0;
        if (!VG_(parse_Addr)(&rest, &first) || *rest++ != '-' || !VG_(parse_Addr)(&rest, &last) || first > last ||
            (*rest != ',' && *rest != '\0'))
            report_fatal("--ignore-ranges=%s is not a list of ranges such as 0x1000-0x1fff,0x8000-0x8fff", list);
        if (first < SHADOW_CLIENT_LIMIT)
            access_set_ignored((Span){first, VG_MIN(last, SHADOW_CLIENT_LIMIT - 1) + 1}, True);
    } while (*rest++ == ',');
}

static Long parse_big_blocks(void) {
    HChar *end = NULL;
    Long bytes = VG_(strtoll10)(big_blocks, &end);
    if (end == big_blocks || *end != '\0' || bytes < 0)
        report_fatal("--freelist-big-blocks=%s is not a number of bytes", big_blocks);
    return bytes;
}

void bounds_init(void) {
    if (!check_is_on(CHECK_BOUNDS))
        return;
    UWord error = forbidden_init();
    if (error != 0)
        report_fatal("there is no room for the map of --check=bounds (errno %lu). It takes 1 TiB of addresses", error);
    const HChar *stacks = keep_stacktraces != NULL ? keep_stacktraces : "alloc-and-free";
    bounds_options = (BoundsOptions){
        .red_zone_bytes = VG_(clo_redzone_size) >= 0 ? VG_(clo_redzone_size) : USUAL_RED_ZONE_BYTES,
        .partial_loads_ok = !string_equals(partial_loads_ok, "no"),
        .show_mismatched_frees = !string_equals(show_mismatched_frees, "no"),
        .shows_allocation_stack = string_starts_with(stacks, "alloc"),
        .shows_free_stack = VG_(strstr)(stacks, "free") != NULL,
        .shows_allocation_stack_after_free = string_equals(stacks, "alloc") || string_equals(stacks, "alloc-and-free"),
    };
    memcpy_binding_init();
    if (big_blocks != NULL)
        quarantine_big_block_bytes = parse_big_blocks();
    for (Word i = 0; ignored_ranges != NULL && i < VG_(sizeXA)(ignored_ranges); i++)
        ignore_ranges(*(const HChar **)VG_(indexXA)(ignored_ranges, i));
}

Bool bounds_handle_request(ThreadId tid, const UWord *arguments, UWord *result) {
    if (arguments[0] != UNDEFGRIND_REQUEST_OVERLAP)
        return False;
    if (check_is_on(CHECK_BOUNDS))
        report_overlap(tid, arguments[1], arguments[2], arguments[3]);
    *result = 0;
    return True;
}

static void report_range(FindingKind kind, const HChar *parameter, Occurrence seen) {
    report_bad_access(&(Use){kind, trace_of_thread(seen.tid), .parameter = parameter}, seen);
}

SizeT bounds_check_range_slowly(ThreadId tid, Addr a, SizeT size, Bool is_write) {
    SizeT valid = bounds_valid_prefix(tid, a, size);
    if (valid < size)
        report_range(is_write ? FINDING_INVALID_WRITE : FINDING_INVALID_READ, NULL,
                     (Occurrence){.tid = tid, .address = a, .size = size, .offset = valid, .is_write = is_write});
    return valid;
}

static SizeT mapped_prefix(Addr a, SizeT size) {
    SizeT length = 0;
    while (length < size && client_is_mapped(a + length, 1))
        length = VG_(am_find_nsegment)(a + length)->end + 1 - a;
    return VG_MIN(length, size);
}

SizeT bounds_check_parameter(ThreadId tid, const HChar *parameter, Addr a, SizeT size, Bool is_write) {
    SizeT mapped = mapped_prefix(a, size);
    SizeT valid = mapped != 0 ? bounds_valid_prefix(tid, a, mapped) : 0;
    if (valid < size && !access_ignores_part_of((Span){a + valid, a + valid + 1}))
        report_range(FINDING_UNADDRESSABLE_PARAM, parameter,
                     (Occurrence){.tid = tid, .address = a, .size = size, .offset = valid, .is_write = is_write});
    return valid;
}
