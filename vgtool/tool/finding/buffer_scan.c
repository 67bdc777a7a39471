/* Finds what to blame in a buffer. Each source in it is one finding, which lists that source's members there. */
#include "finding/report.h"

#include "pub_tool_mallocfree.h"

#include "finding/counts.h"
#include "shadow/shadow.h"

/* A buffer is searched to its end for a first cause to report, and then this much longer for others. */
enum { PROBES_AFTER_A_HIT = 4096, MAX_SUSPECTS = 16 };

typedef struct {
    SuppressionMatch *match;
    Origin origin;
    SizeT offset;
    XArray *cause_sites; /* const CauseSite *: one for each of the source's members and holes in the buffer */
} OriginChoice;

typedef struct {
    UInt n_suspects;
    OriginChoice suspects[MAX_SUSPECTS];
    SuppressionMatch *suppressed; /* the first, if any */
} Survey;

/* A cause that no finding has mentioned comes first, then one that has a finding to count for. A member beats padding.
 */
static UInt rank(const CauseSite *cause_site) {
    const Cause *cause = cause_site->cause;
    return (cause->scope != 0 ? 2 : cause->listed ? 0 : 4) + !cause_site->padding;
}

static void add_cause_site(XArray *cause_sites, const CauseSite *cause_site) {
    for (Word i = 0; i < VG_(sizeXA)(cause_sites); i++) {
        const CauseSite *known = cause_site_at(cause_sites, i);
        if (known->cause == cause_site->cause &&
            (cause_site->member == NULL || string_equals(known->member, cause_site->member)))
            return;
    }
    VG_(addToXA)(cause_sites, &cause_site);
}

static void add_evidence(Survey *survey, const Use *use, OriginChoice found) {
    const CauseSite *cause_site = found.match->cause_site;
    if (use->kind == FINDING_DEVICE_COPY && cause_site->padding)
        return;
    if (found.match->suppression != NULL) {
        survey->suppressed = survey->suppressed != NULL ? survey->suppressed : found.match;
        return;
    }
    OriginChoice *choice = survey->suspects, *end = choice + survey->n_suspects;
    while (choice < end && choice->match->cause_site->cause->source != cause_site->cause->source)
        choice++;
    if (choice == survey->suspects + MAX_SUSPECTS)
        return;
    if (choice == end) {
        survey->n_suspects++;
        found.cause_sites = VG_(newXA)(VG_(malloc), "report.survey", VG_(free), sizeof(CauseSite *));
        *choice = found;
    } else if (rank(cause_site) > rank(choice->match->cause_site)) {
        found.cause_sites = choice->cause_sites;
        *choice = found;
    }
    add_cause_site(choice->cause_sites, cause_site);
}

/* Takes every byte of a short run of undefined bytes. While one cause goes on the steps lengthen, so that a run of n
   bytes costs about 8 * sqrt(n) probes. */
static void survey_buffer(Survey *survey, const SuppressionMatch *on_use, const Use *use, const Occurrence *seen) {
    const SuppressionMatch *previous = NULL;
    SizeT offset = seen->offset, run_end = offset, repeats = 0;
    for (UInt probes = 0; probes<PROBES_AFTER_A_HIT; probes += survey->n_suspects> 0) {
        if (offset >= run_end) {
            offset = run_end + shadow_defined_prefix(seen->address + run_end, seen->size - run_end);
            if (offset == seen->size)
                return;
            SizeT length = shadow_undefined_prefix(seen->address + offset, seen->size - offset);
            run_end = offset + (length > 0 ? length : 1);
            repeats = 0;
        }
        Origin origin = flow_origin_at(seen->tid, seen->address + offset);
        SuppressionMatch *match = suppression_cache_for_origin(on_use, use, origin);
        add_evidence(survey, use, (OriginChoice){match, origin, offset, NULL});
        repeats = match == previous ? repeats + 1 : 0;
        previous = match;
        offset += 1 + repeats / 32;
    }
}

static SizeT count_undefined_bytes(Addr a, SizeT size) {
    SizeT count = 0;
    for (SizeT offset = shadow_defined_prefix(a, size); offset < size;) {
        SizeT length = shadow_undefined_prefix(a + offset, size - offset);
        length += length == 0;
        count += length;
        offset += length;
        offset += shadow_defined_prefix(a + offset, size - offset);
    }
    return count;
}

Addr report_memory_use(ThreadId tid, FindingKind kind, Addr a, SizeT size, const HChar *what) {
    SizeT first = shadow_defined_prefix(a, size);
    if (LIKELY(first == size))
        return 0;
    Use use = {kind, trace_of_thread(tid), what, 0};
    Occurrence seen = {.tid = tid, .address = a, .size = size, .offset = first};
    SuppressionMatch *on_use = suppression_cache_for_use(&use);
    Survey survey = {.suppressed = on_use->suppression != NULL ? on_use : NULL};
    if (survey.suppressed == NULL)
        survey_buffer(&survey, on_use, &use, &seen);
    if (survey.suppressed != NULL)
        counts_add_repeat(survey.suppressed);

    for (OriginChoice *choice = survey.suspects; choice < survey.suspects + survey.n_suspects; choice++) {
        if (!counts_add_repeat(choice->match)) {
            seen.origin = choice->origin;
            seen.offset = choice->offset;
            seen.cause_sites = choice->cause_sites;
            if (seen.undefined_bytes == 0)
                seen.undefined_bytes = count_undefined_bytes(a, size);
            counts_report(choice->match->cause_site, &use, &seen);
        }
        VG_(deleteXA)(choice->cause_sites);
    }
    counts_pause(tid);
    return a + first;
}
