#include "output/announce.h"

#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"

#include "finding/counts.h"
#include "output/explain.h"
#include "output/json.h"
#include "output/report_file.h"
#include "output/run.h"
#include "output/writers.h"
#include "vgcore/errors.h"
#include "vgcore/options.h"
#include "vgcore/xml.h"

static Bool pause_due;

UInt announce_next_unique(void) {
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

void announce_print(const Finding *finding, const HChar *text, UInt unique) {
    if (VG_(clo_xml))
        print_xml(finding, unique);
    else
        print_text(finding, text);
}

void announce_lost_names(void) {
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

static void write_new(Cause *cause, const Finding *finding, const HChar *text) {
    cause->message = string_copy(finding_note(finding, 0)->sentence);
    cause->place = text_place(finding->use.where);
    cause->text = string_copy(text);

    Buffer *record = report_file_begin("finding");
    json_write_finding(record, finding, text);
    report_file_commit(record);
    if (finding->leak != NULL) /* the options choose which of its loss records are printed */
        return;
    cause->unique = announce_next_unique();
    announce_print(finding, text, cause->unique);
    announce_lost_names();
    pause_due = True;
}

static void write_finding(const CauseSite *cause_site, Finding *finding, Bool is_new) {
    Buffer *text = buffer_new();
    explain(finding);
    text_write_finding(text, finding);
    VG_(xaprintf)(finding_counts.scope_text, "%s%s", finding_counts.scope_causes > 1 ? "\n" : "", buffer_string(text));
    if (is_new) {
        write_new(cause_site->cause, finding, buffer_string(text));
    } else if (finding_counts.scope_name != NULL || finding->leak != NULL) {
        Buffer *record = report_file_begin("repeat");
        json_write_repeat(record, finding);
        report_file_commit(record);
    } else {
        write_site(cause_site);
    }
    buffer_free(text);
}

/* Stops for gdb, or exits, if the options ask for that after a finding. */
static void pause_if_asked(ThreadId tid) {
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

const FindingSink announce_sink = {write_finding, write_site, pause_if_asked, report_fatal};
