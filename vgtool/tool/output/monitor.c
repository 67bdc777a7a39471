#include "output/monitor.h"

#include "pub_tool_gdbserver.h"
#include "pub_tool_mallocfree.h"

#include "memory/addressable.h"
#include "output/explain.h"
#include "output/leak_monitor.h"
#include "output/summary.h"
#include "output/writers.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

enum { BYTES_IN_ROW = 8, MAX_SHOWN_BYTES = 1 << 16 };

static const HChar help[] = "\n"
                            "undefgrind monitor commands:\n"
                            "  xb <addr> [<len>]\n"
                            "        shows <len> (or 1) bytes, and above each its undefined bits\n"
                            "  get_vbits <addr> [<len>]\n"
                            "        shows the undefined bits alone\n"
                            "  origin <addr> [<len>]\n"
                            "        says where the first undefined byte in the range came from\n"
                            "  check_memory defined <addr> [<len>]\n"
                            "        the same, as Memcheck spells it\n"
                            "  check_memory addressable <addr> [<len>]\n"
                            "        says what the first byte that may not be accessed belongs to\n"
                            "  findings\n"
                            "        lists the findings so far, with their numbers of uses\n"
                            "  leak_check [full*|summary|xtleak] [kinds <set>|reachable|possibleleak*|definiteleak]\n"
                            "             [heuristics <set>] [increased*|changed|new|any] [unlimited*|limited <n>]\n"
                            "        searches for leaks now, with --check=leaks; * marks a default\n"
                            "  block_list <number>[..<number>] [heuristics <set>] [unlimited*|limited <n>]\n"
                            "        lists the blocks of these loss records of the last search\n"
                            "  who_points_at <addr> [<len>]\n"
                            "        lists the places that point into <len> (or 1) bytes\n"
                            "\n";

typedef struct {
    Addr start;
    SizeT size;
} AddressRange;

static Bool parse_range(HChar **rest, AddressRange *range) {
    *range = (AddressRange){0, 1};
    if (!VG_(strtok_get_address_and_size)(&range->start, &range->size, rest))
        return False;
    if (range->size > 0 && client_is_mapped(range->start, range->size))
        return True;
    VG_(gdb_printf)("The %lu bytes at 0x%lx are not all mapped\n", range->size, range->start);
    return False;
}

static void print_row(Addr start, SizeT count) {
    for (SizeT i = 0; i < count; i++)
        VG_(gdb_printf)("\t  %02x", (UInt)*shadow_bits(start + i));
    VG_(gdb_printf)("\n0x%lX:", start);
    for (SizeT i = 0; i < count; i++) {
        UChar byte;
        if (client_read(&byte, start + i, 1))
            VG_(gdb_printf)("\t0x%02x", (UInt)byte);
        else
            VG_(gdb_printf)("\t0x??");
    }
    VG_(gdb_printf)("\n");
}

static void print_bits(AddressRange range, Bool with_values) {
    if (range.size > MAX_SHOWN_BYTES) {
        VG_(gdb_printf)("At most %d bytes can be shown at once\n", MAX_SHOWN_BYTES);
    } else if (with_values) {
        for (SizeT done = 0; done < range.size; done += BYTES_IN_ROW) {
            VG_(gdb_printf)("\t");
            print_row(range.start + done, range.size - done < BYTES_IN_ROW ? range.size - done : BYTES_IN_ROW);
        }
    } else {
        for (SizeT done = 1; done <= range.size; done++) {
            const HChar *separator = done % 32 == 0 || done == range.size ? "\n" : done % 4 == 0 ? " " : "";
            VG_(gdb_printf)("%02x%s", (UInt)*shadow_bits(range.start + done - 1), separator);
        }
    }
}

static void print_notes(FindingKind kind, const Occurrence *seen) {
    Finding *finding = finding_new(&(Use){.kind = kind}, seen);
    Buffer *text = buffer_new();
    explain(finding);
    text_write_notes(text, finding);
    VG_(gdb_printf)("%s", buffer_string(text));
    buffer_free(text);
    finding_free(finding);
}

static void print_origin(ThreadId tid, AddressRange range) {
    SizeT offset = shadow_defined_prefix(range.start, range.size);
    if (offset == range.size) {
        VG_(gdb_printf)("Address 0x%lX len %lu defined\n", range.start, range.size);
        return;
    }
    Addr a = range.start + offset;
    Bool fresh = (*shadow_flags(a) >> a % SHADOW_SLOT_BYTES & 1) == 0;
    Occurrence seen = {.tid = tid, .origin = flow_origin_at(tid, a), .address = a};
    seen.inspection = fresh ? INSPECTED_FRESH : INSPECTED_COPY;
    VG_(gdb_printf)("The byte at 0x%lX has the undefined bits 0x%02x\n", a, (UInt)*shadow_bits(a));
    print_notes(FINDING_CLIENT_CHECK, &seen);
}

static void print_addressable(ThreadId tid, AddressRange range) {
    SizeT valid = addressable_prefix(range.start, range.size);
    VG_(gdb_printf)("Address 0x%lX len %lu %saddressable\n", range.start, range.size, valid < range.size ? "not " : "");
    Occurrence seen = {
        .tid = tid, .origin = ORIGIN_UNKNOWN, .address = range.start, .size = range.size, .offset = valid};
    if (valid < range.size)
        print_notes(FINDING_UNADDRESSABLE_CHECK, &seen);
}

static void check_memory(ThreadId tid, HChar **rest) {
    AddressRange range;
    Int keyword = VG_(keyword_id)("defined addressable", VG_(strtok_r)(NULL, " ", rest), kwd_report_all);
    if (keyword >= 0 && parse_range(rest, &range))
        (keyword == 0 ? print_origin : print_addressable)(tid, range);
}

static Bool run_command(ThreadId tid, HChar *command) {
    enum { AMBIGUOUS = -2, UNKNOWN, HELP, XB, GET_VBITS, ORIGIN, CHECK_MEMORY, FINDINGS, LEAK_CHECK, BLOCKS, POINTERS };
    const HChar *keywords = "help xb get_vbits origin check_memory findings leak_check block_list who_points_at";
    HChar *rest = NULL;
    AddressRange range;
    Int keyword = VG_(keyword_id)(keywords, VG_(strtok_r)(command, " ", &rest), kwd_report_duplicated_matches);
    switch (keyword) {
    case HELP:
        VG_(gdb_printf)("%s", help);
        break;
    case XB:
    case GET_VBITS:
        if (parse_range(&rest, &range))
            print_bits(range, keyword == XB);
        break;
    case CHECK_MEMORY:
        check_memory(tid, &rest);
        break;
    case ORIGIN:
        if (parse_range(&rest, &range))
            print_origin(tid, range);
        break;
    case FINDINGS:
        summary_print_findings(VG_(gdb_printf));
        break;
    case LEAK_CHECK:
        monitor_leak_check(tid, &rest);
        break;
    case BLOCKS:
        monitor_block_list(&rest);
        break;
    case POINTERS:
        monitor_who_points_at(tid, &rest);
        break;
    default:
        break;
    }
    return keyword != UNKNOWN;
}

Bool monitor_command(ThreadId tid, const HChar *command) {
    HChar *words = string_copy(command);
    Bool is_ours = run_command(tid, words);
    VG_(free)(words);
    return is_ours;
}
