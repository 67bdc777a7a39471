#include "report/ledger.h"

#include "core/errors.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "core/options.h"
#include "core/xml.h"
#include "report/journal.h"
#include "report/run.h"
#include "report/writers.h"

Ledger ledger;

static Bool pause_due;

void ledger_reset(void) {
    if (ledger.findings == NULL) {
        ledger.findings = VG_(newXA)(VG_(malloc), "report.findings", VG_(free), sizeof(Cause *));
        ledger.scope_text = buffer_new();
    }
    for (Word i = 0; i < VG_(sizeXA)(ledger.findings); i++) {
        Cause *cause = ledger_finding(i);
        cause->scope = cause->uses = cause->uses_summarised = 0;
        VG_(free)(cause->message);
        VG_(free)(cause->place);
        VG_(free)(cause->text);
    }
    VG_(dropTailXA)(ledger.findings, VG_(sizeXA)(ledger.findings));
    for (Word i = 0; i < VG_(sizeXA)(suppressions()); i++) {
        Suppression *entry = *(Suppression **)VG_(indexXA)(suppressions(), i);
        entry->uses = entry->uses_summarised = entry->contexts = 0;
    }
    verdicts_forget();
    ledger.uses = ledger.suppressed = ledger.faults = 0;
    ledger_begin_scope(ledger.scope_name);
}

void ledger_begin_scope(const HChar *name) {
    HChar *copy = string_copy(name);
    VG_(free)(ledger.scope_name);
    ledger.scope_name = copy;
    ledger.scope++;
    ledger.scope_causes = 0;
    buffer_clear(ledger.scope_text);
}

UInt ledger_next_unique(void) {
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

static void explain_missing_names(void) {
    static Bool said;
    if (!said && naming_trouble() != NULL) {
        VG_(umsg)("Reports give offsets in place of names, because %s\n\n", naming_trouble());
        said = True;
    }
}

static void announce(Cause *cause, const Finding *finding, const HChar *text) {
    cause->unique = ledger_next_unique();
    cause->message = string_copy(finding_note(finding, 0)->sentence);
    cause->place = text_place(finding->use.where);
    cause->text = string_copy(text);
    VG_(addToXA)(ledger.findings, &cause);

    Buffer *record = journal_begin("finding");
    json_write_finding(record, finding, text);
    journal_commit(record);
    if (VG_(clo_xml))
        print_xml(finding, cause->unique);
    else
        print_text(finding, text);
    explain_missing_names();
    pause_due = True;
}

static void add_suppression(Buffer *entries, const Culprit *culprit) {
    Buffer *entry = buffer_new();
    suppression_generate(entry, culprit);
    if (VG_(strstr)(buffer_string(entries), buffer_string(entry)) == NULL)
        buffer_add(entries, buffer_string(entry));
    buffer_free(entry);
}

void ledger_report(const Culprit *culprit, const Use *use, const Occurrence *seen) {
    if (errors_disabled(seen->tid))
        return;
    Cause *cause = culprit->cause;
    Bool is_new = cause->scope == 0;
    cause->scope = ledger.scope;
    cause->uses++;
    ledger.uses++;
    ledger.scope_causes++;

    Buffer *suppression = buffer_new(), *text = buffer_new();
    add_suppression(suppression, culprit);
    for (Word i = 0; seen->culprits != NULL && i < VG_(sizeXA)(seen->culprits); i++) {
        culprit_at(seen->culprits, i)->cause->listed = True;
        add_suppression(suppression, culprit_at(seen->culprits, i));
    }
    Finding *finding = finding_new(use, seen);
    finding->fingerprint = cause->fingerprint;
    finding->test = ledger.scope_name;
    finding->suppression = buffer_string(suppression);
    text_write_finding(text, finding);
    VG_(xaprintf)(ledger.scope_text, "%s%s", ledger.scope_causes > 1 ? "\n" : "", buffer_string(text));
    if (is_new) {
        announce(cause, finding, buffer_string(text));
    } else if (ledger.scope_name != NULL) {
        Buffer *record = journal_begin("repeat");
        json_write_repeat(record, finding);
        journal_commit(record);
    }
    finding_free(finding);
    buffer_free(suppression);
    buffer_free(text);
}

void ledger_pause(ThreadId tid) {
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
