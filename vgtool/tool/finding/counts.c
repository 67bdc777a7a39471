#include "finding/counts.h"

#include "pub_tool_mallocfree.h"

#include "finding/worker_causes.h"
#include "vgcore/errors.h"

FindingCounts finding_counts;
const FindingSink *finding_sink;

void counts_reset(void) {
    if (finding_counts.findings == NULL) {
        finding_counts.findings = VG_(newXA)(VG_(malloc), "report.findings", VG_(free), sizeof(Cause *));
        finding_counts.scope_text = buffer_new();
    }
    for (Word i = 0; i < VG_(sizeXA)(finding_counts.findings); i++) {
        Cause *cause = counts_finding(i);
        cause->scope = cause->uses = cause->uses_summarised = 0;
        VG_(dropTailXA)(cause->sources, VG_(sizeXA)(cause->sources));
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
    finding_counts.further_contexts = 0;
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

static void count_source(const CauseSite *cause_site) {
    Cause *cause = cause_site->cause;
    for (Word i = 0; i < VG_(sizeXA)(cause->sources); i++) {
        if (*(const ULong *)VG_(indexXA)(cause->sources, i) == cause_site->source)
            return;
    }
    VG_(addToXA)(cause->sources, &cause_site->source);
}

void counts_record_site(SuppressionMatch *match) {
    const CauseSite *cause_site = match->cause_site;
    const HChar *site = cause_site->fingerprint_v1;
    XArray *sites = cause_site->cause->sites;
    match->scope = finding_counts.scope;
    count_source(cause_site);
    for (Word i = 0; i < VG_(sizeXA)(sites); i++) {
        if (string_equals(site, *(const HChar **)VG_(indexXA)(sites, i)))
            return;
    }
    VG_(addToXA)(sites, &site);
    finding_sink->on_site(cause_site);
}

static void begin_sites(Cause *cause, const HChar *first) {
    if (cause->sites == NULL)
        cause->sites = VG_(newXA)(VG_(malloc), "report.sites", VG_(free), sizeof first);
    VG_(dropTailXA)(cause->sites, VG_(sizeXA)(cause->sites));
    VG_(addToXA)(cause->sites, &first);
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
    if (use->kind == FINDING_WORKER_BATCH && !worker_causes_claim(cause->key, finding_counts.scope_name))
        return;
    Bool is_new = cause->scope == 0;
    cause->scope = finding_counts.scope;
    cause->uses++;
    finding_counts.uses++;
    finding_counts.scope_causes++;
    begin_sites(cause, cause_site->fingerprint_v1);
    count_source(cause_site);

    Buffer *suppression = buffer_new();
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
    if (is_new)
        VG_(addToXA)(finding_counts.findings, &cause);
    finding_sink->on_finding(cause_site, finding, is_new);
    finding_free(finding);
    buffer_free(suppression);
}
