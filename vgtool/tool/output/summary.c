#include "output/summary.h"

#include "pub_tool_xarray.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "undefgrind-config.h"

#include "base/checks.h"
#include "finding/counts.h"
#include "output/json.h"
#include "output/report_file.h"
#include "output/writers.h"
#include "vgcore/xml.h"

enum { REPORT_FORMAT = 1 };

/* The counts at the last `run` record. */
static struct { ULong findings, suppressed, faults; } opened;

static const Suppression *entry_at(Word index) {
    return *(Suppression **)VG_(indexXA)(suppressions(), index);
}

/* Whether its absence from a run says that it may be stale. Only the check of bounds can judge an Addr entry. */
static Bool is_accountable(const Suppression *entry) {
    Bool is_checked = !(entry->kinds & KIND_FREED_READ) || check_is_on(CHECK_BOUNDS);
    return !entry->is_default && (is_checked || entry->uses > 0);
}

ErrorCounts summary_counts(void) {
    return (ErrorCounts){finding_counts.uses + finding_counts.faults, VG_(sizeXA)(finding_counts.findings) +
                                                                          finding_counts.further_contexts +
                                                                          finding_counts.faults};
}

static ULong suppressed_contexts(void) {
    ULong contexts = 0;
    for (Word i = 0; i < VG_(sizeXA)(suppressions()); i++)
        contexts += entry_at(i)->contexts;
    return contexts;
}

static void print_totals(ErrorCounts counts) {
    VG_(umsg)("ERROR SUMMARY: %llu errors from %llu contexts", counts.errors, counts.contexts);
    VG_(umsg)(" (suppressed: %llu from %llu)\n", finding_counts.suppressed, suppressed_contexts());
}

static void print_xml_totals(ErrorCounts counts) {
    VG_(printf_xml)("<error_summary>\n  <errors>%llu</errors>\n", counts.errors);
    VG_(printf_xml)("  <error_contexts>%llu</error_contexts>\n", counts.contexts);
    VG_(printf_xml)("  <suppressed>%llu</suppressed>\n", finding_counts.suppressed);
    VG_(printf_xml)("  <suppressed_contexts>%llu</suppressed_contexts>\n</error_summary>\n\n", suppressed_contexts());
}

static void print_xml_suppressions(void) {
    Buffer *xml = buffer_new();
    for (Word i = 0; i < VG_(sizeXA)(suppressions()); i++) {
        if (entry_at(i)->uses == 0)
            continue;
        VG_(xaprintf)(xml, "  <pair>\n    <count>%llu</count>\n", entry_at(i)->uses);
        xml_write_element(xml, "    ", "name", entry_at(i)->name);
        buffer_add(xml, "  </pair>\n");
    }
    VG_(printf_xml)("<suppcounts>\n%s</suppcounts>\n\n", buffer_string(xml));
    buffer_free(xml);
}

void summary_print(ErrorCounts with_the_cores, ErrorList list, Bool xml) {
    if (xml) {
        print_xml_suppressions();
        if (xml_has_error_summary())
            print_xml_totals(with_the_cores);
        return;
    }
    print_totals(with_the_cores);
    Word n_findings = VG_(sizeXA)(finding_counts.findings);
    if (list == ERROR_LIST_NONE || (n_findings == 0 && finding_counts.suppressed == 0))
        return;
    VG_(umsg)("\n");
    for (Word i = 0; i < n_findings; i++) {
        const Cause *cause = counts_finding(i);
        VG_(umsg)("%llu errors in context %ld of %ld:\n%s\n", cause->uses, i + 1, n_findings, cause->text);
    }
    for (Word i = 0; i < VG_(sizeXA)(suppressions()); i++) {
        const Suppression *entry = entry_at(i);
        if (entry->uses > 0)
            VG_(dmsg)("used_suppression: %6llu %s %s:%u\n", entry->uses, entry->name, entry->file, entry->line);
    }
    if (finding_counts.suppressed > 0)
        VG_(umsg)("\n");
    print_totals(with_the_cores);
}

void summary_print_xml_counts(void) {
    VG_(printf_xml)("<errorcounts>\n");
    for (Word i = 0; i < VG_(sizeXA)(finding_counts.findings); i++) {
        const Cause *cause = counts_finding(i);
        if (cause->unique == 0) /* a leak, which Memcheck does not list here either */
            continue;
        VG_(printf_xml)("  <pair>\n    <count>%llu</count>\n", cause->uses);
        VG_(printf_xml)("    <unique>0x%x</unique>\n  </pair>\n", cause->unique);
    }
    VG_(printf_xml)("</errorcounts>\n\n");
}

void summary_print_last(void) {
    Word count = VG_(sizeXA)(finding_counts.findings);
    VG_(umsg)("%s", count == 0 ? "No errors yet\n" : counts_finding(count - 1)->text);
}

void summary_print_findings(UInt (*print)(const HChar *format, ...)) {
    Word count = VG_(sizeXA)(finding_counts.findings);
    Buffer *line = buffer_new();
    print("%ld finding%s%s\n", count, count == 1 ? "" : "s", count == 0 ? "" : ":");
    for (Word i = 0; i < count; i++) {
        const Cause *cause = counts_finding(i);
        buffer_clear(line);
        buffer_add_escaped(line, cause->message, ESCAPE_LINE);
        VG_(xaprintf)(line, cause->uses == 1 ? " (%llu use" : " (%'llu uses", cause->uses);
        if (VG_(sizeXA)(cause->sources) > 1)
            VG_(xaprintf)(line, " from %ld allocation sites", VG_(sizeXA)(cause->sources));
        if (cause->place != NULL)
            VG_(xaprintf)(line, cause->uses == 1 ? ", at %s" : ", the first at %s", cause->place);
        print("  %s)\n", buffer_string(line));
    }
    buffer_free(line);
}

void summary_print_unused_suppressions(void) {
    for (Word i = 0; i < VG_(sizeXA)(suppressions()); i++) {
        const Suppression *entry = entry_at(i);
        if (entry->uses == 0 && is_accountable(entry))
            VG_(umsg)("Unused suppression: %s (%s:%u)\n", entry->name, entry->file, entry->line);
    }
}

void summary_open_records(void) {
    opened.findings = VG_(sizeXA)(finding_counts.findings);
    opened.suppressed = finding_counts.suppressed;
    opened.faults = finding_counts.faults;
    Buffer *record = report_file_begin("run");
    json_number(record, "format", REPORT_FORMAT);
    json_string(record, "version", PACKAGE_VERSION);
    json_begin_array(record, "command");
    json_string(record, NULL, VG_(args_the_exename));
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_client)); i++)
        json_string(record, NULL, *(HChar **)VG_(indexXA)(VG_(args_for_client), i));
    json_end_array(record);
    json_string(record, "directory", VG_(get_startup_wd)());
    json_number(record, "ppid", VG_(getppid)());
    report_file_commit(record);
}

static void write_suppressions(Buffer *record) {
    json_begin_array(record, "suppressions");
    for (Word i = 0; i < VG_(sizeXA)(suppressions()); i++) {
        Suppression *entry = *(Suppression **)VG_(indexXA)(suppressions(), i);
        if (!is_accountable(entry))
            continue;
        json_begin_object(record, NULL);
        json_string(record, "name", entry->name);
        json_string(record, "file", entry->file);
        json_number(record, "line", entry->line);
        json_number(record, "uses", entry->uses - entry->uses_summarised);
        json_end_object(record);
        entry->uses_summarised = entry->uses;
    }
    json_end_array(record);
}

void summary_close_records(Bool exec) {
    Buffer *record = report_file_begin("summary");
    json_number(record, "findings", VG_(sizeXA)(finding_counts.findings) - opened.findings);
    json_number(record, "suppressed", finding_counts.suppressed - opened.suppressed);
    json_number(record, "faults", finding_counts.faults - opened.faults + finding_counts.names_lost);
    json_begin_object(record, "uses");
    for (Word i = 0; i < VG_(sizeXA)(finding_counts.findings); i++) {
        Cause *cause = counts_finding(i);
        if (cause->uses > cause->uses_summarised)
            json_number(record, cause->fingerprints.current, cause->uses - cause->uses_summarised);
        cause->uses_summarised = cause->uses;
    }
    json_end_object(record);
    json_begin_object(record, "allocation_sites");
    for (Word i = 0; i < VG_(sizeXA)(finding_counts.findings); i++) {
        const Cause *cause = counts_finding(i);
        if (VG_(sizeXA)(cause->sources) > 1)
            json_number(record, cause->fingerprints.current, VG_(sizeXA)(cause->sources));
    }
    json_end_object(record);
    write_suppressions(record);
    if (exec)
        json_bool(record, "exec", True);
    report_file_commit(record);
}
