#include "finding/counts.h"

#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "output/json.h"
#include "output/report_file.h"
#include "output/run.h"
#include "output/writers.h"
#include "vgcore/errors.h"
#include "vgcore/options.h"
#include "vgcore/xml.h"

FindingCounts finding_counts;

static Bool pause_due;

void counts_reset(void) {
    if (finding_counts.findings == NULL) {
        finding_counts.findings = VG_(newXA)(VG_(malloc), "report.findings", VG_(free), sizeof(Cause *));
        finding_counts.scope_text = buffer_new();
    }
    for (Word i = 0; i < VG_(sizeXA)(finding_counts.findings); i++) {
        Cause *cause = counts_finding(i);
        cause->scope = cause->uses = cause->uses_summarised = 0;
        VG_(free)(cause->message);
        VG_(free)(cause->place);
        VG_(free)(cause->text);
    }
    VG_(dropTailXA)(finding_counts.findings, VG_(sizeXA)(finding_counts.findings));
    for (Word i = 0; i < VG_(sizeXA)(suppressions()); i++) {
        Suppression *entry = *(Suppression **)VG_(indexXA)(suppressions(), i);
        entry->uses = entry->uses_summarised = entry->contexts = 0;
    }
    suppression_cache_clear();
    finding_counts.uses = finding_counts.suppressed = finding_counts.faults = 0;
    counts_begin_scope(finding_counts.scope_name);
}

void counts_begin_scope(const HChar *name) {
    HChar *copy = string_copy(name);
    VG_(free)(finding_counts.scope_name);
    finding_counts.scope_name = copy;
    finding_counts.scope++;
    finding_counts.scope_causes = 0;
    buffer_clear(finding_counts.scope_text);
}

UInt counts_next_unique(void) {
    enum { ABOVE_THE_CORES = 0x10000 };
    static UInt count;
    return ABOVE_THE_CORES + count++;
}

static void print_marker(Bool end) {
    if (core_error_marker(end) != NULL)
        VG_(umsg)("%s\n", core_error_marker(end));
}

static void print_text(const Finding *finding, const HChar *text) {
    static ThreadId last_thread = 1;
    ThreadId tid = finding->seen.tid;
    print_marker(False);
    if (tid != last_thread)
        VG_(umsg)("Thread %u:\n", tid);
    last_thread = tid;
    VG_(umsg)("%s\n", text);
    print_marker(True);
    if (core_suppression_wanted())
        VG_(printf)("%s", finding->suppression);
}

static void print_xml(const Finding *finding, UInt unique) {
    Buffer *xml = buffer_new();
    xml_write_finding(xml, finding, unique, core_suppression_wanted());
    xml_print_error(buffer_string(xml));
    buffer_free(xml);
}

void counts_explain_lost_names(void) {
    static HChar *said;
    const HChar *trouble = naming_trouble();
    if (trouble == NULL)
        return;
    if (!string_equals(said, trouble)) {
        VG_(umsg)("%s\n\n", trouble);
        VG_(free)(said);
        said = string_copy(trouble);
    }
    if (!finding_counts.names_lost) {
        finding_counts.names_lost = True;
        Buffer *record = report_file_begin("fault");
        json_string(record, "message", trouble);
        json_bool(record, "fatal", False);
        json_bool(record, "names_lost", True);
        report_file_commit(record);
    }
}

static void write_site(const CauseSite *cause_site) {
    Buffer *record = report_file_begin("site");
    json_write_fingerprints(record, &cause_site->cause->fingerprints, cause_site->fingerprint_v1);
    json_string(record, "test", finding_counts.scope_name);
    report_file_commit(record);
}

void counts_record_site(SuppressionMatch *match) {
    const CauseSite *cause_site = match->cause_site;
    const HChar *site = cause_site->fingerprint_v1;
    XArray *sites = cause_site->cause->sites;
    match->scope = finding_counts.scope;
    for (Word i = 0; i < VG_(sizeXA)(sites); i++) {
        if (string_equals(site, *(const HChar **)VG_(indexXA)(sites, i)))
            return;
    }
    VG_(addToXA)(sites, &site);
    write_site(cause_site);
}

static void begin_sites(Cause *cause, const HChar *first) {
    if (cause->sites == NULL)
        cause->sites = VG_(newXA)(VG_(malloc), "report.sites", VG_(free), sizeof first);
    VG_(dropTailXA)(cause->sites, VG_(sizeXA)(cause->sites));
    VG_(addToXA)(cause->sites, &first);
}

static void announce(Cause *cause, const Finding *finding, const HChar *text) {
    cause->unique = counts_next_unique();
    cause->message = string_copy(finding_note(finding, 0)->sentence);
    cause->place = text_place(finding->use.where);
    cause->text = string_copy(text);
    VG_(addToXA)(finding_counts.findings, &cause);

    Buffer *record = report_file_begin("finding");
    json_write_finding(record, finding, text);
    report_file_commit(record);
    if (VG_(clo_xml))
        print_xml(finding, cause->unique);
    else
        print_text(finding, text);
    counts_explain_lost_names();
    pause_due = True;
}

static void add_suppression(Buffer *entries, const CauseSite *cause_site) {
    Buffer *entry = buffer_new();
    suppression_generate(entry, cause_site);
    if (VG_(strstr)(buffer_string(entries), buffer_string(entry)) == NULL)
        buffer_add(entries, buffer_string(entry));
    buffer_free(entry);
}

void counts_report(const CauseSite *cause_site, const Use *use, const Occurrence *seen) {
    if (errors_disabled(seen->tid))
        return;
    Cause *cause = cause_site->cause;
    Bool is_new = cause->scope == 0;
    cause->scope = finding_counts.scope;
    cause->uses++;
    finding_counts.uses++;
    finding_counts.scope_causes++;
    begin_sites(cause, cause_site->fingerprint_v1);

    Buffer *suppression = buffer_new(), *text = buffer_new();
    add_suppression(suppression, cause_site);
    for (Word i = 0; seen->cause_sites != NULL && i < VG_(sizeXA)(seen->cause_sites); i++) {
        cause_site_at(seen->cause_sites, i)->cause->listed = True;
        add_suppression(suppression, cause_site_at(seen->cause_sites, i));
    }
    Finding *finding = finding_new(use, seen);
    finding->fingerprints = &cause->fingerprints;
    finding->fingerprint_v1 = cause_site->fingerprint_v1;
    finding->test = finding_counts.scope_name;
    finding->suppression = buffer_string(suppression);
    text_write_finding(text, finding);
    VG_(xaprintf)(finding_counts.scope_text, "%s%s", finding_counts.scope_causes > 1 ? "\n" : "", buffer_string(text));
    if (is_new) {
        announce(cause, finding, buffer_string(text));
    } else if (finding_counts.scope_name != NULL) {
        Buffer *record = report_file_begin("repeat");
        json_write_repeat(record, finding);
        report_file_commit(record);
    } else {
        write_site(cause_site);
    }
    finding_free(finding);
    buffer_free(suppression);
    buffer_free(text);
}

void counts_pause(ThreadId tid) {
    if (!pause_due)
        return;
    pause_due = False;
    errors_stop_for_gdb(tid);
    if (core_exits_on_first_error()) {
        if (!VG_(clo_xml))
            VG_(umsg)("Exit program on first error (--exit-on-first-error=yes)\n");
        run_abandon();
    }
}
