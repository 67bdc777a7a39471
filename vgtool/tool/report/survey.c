/* Finds what to blame in a buffer. Each source in it is one finding, which lists that source's members there. */
#include "report/report.h"

#include "pub_tool_mallocfree.h"
#include "report/ledger.h"
#include "shadow/shadow.h"

/* A buffer is searched to its end for a first cause to report, and then this much longer for others. */
enum { PROBES_AFTER_A_HIT = 4096, MAX_SUSPECTS = 16 };

typedef struct {
    Verdict *verdict;
    Origin origin;
    SizeT offset;
    XArray *culprits; /* const Culprit *: one for each of the source's members and holes in the buffer */
} Suspect;

typedef struct {
    UInt n_suspects;
    Suspect suspects[MAX_SUSPECTS];
    Verdict *suppressed; /* the first, if any */
} Survey;

/* A cause that no finding has mentioned comes first, then one that has a finding to count for. A member beats padding.
 */
static UInt rank(const Culprit *culprit) {
    const Cause *cause = culprit->cause;
    return (cause->scope != 0 ? 2 : cause->listed ? 0 : 4) + !culprit->padding;
}

static void add_culprit(XArray *culprits, const Culprit *culprit) {
    for (Word i = 0; i < VG_(sizeXA)(culprits); i++) {
        const Culprit *known = culprit_at(culprits, i);
        if (known->cause == culprit->cause &&
            (culprit->member == NULL || string_equals(known->member, culprit->member)))
            return;
    }
    VG_(addToXA)(culprits, &culprit);
}

static void add_evidence(Survey *survey, const Use *use, Suspect found) {
    const Culprit *culprit = found.verdict->culprit;
    if (use->kind == FINDING_DEVICE_COPY && culprit->padding)
        return;
    if (found.verdict->suppression != NULL) {
        survey->suppressed = survey->suppressed != NULL ? survey->suppressed : found.verdict;
        return;
    }
    Suspect *suspect = survey->suspects, *end = suspect + survey->n_suspects;
    while (suspect < end && suspect->verdict->culprit->cause->source != culprit->cause->source)
        suspect++;
    if (suspect == survey->suspects + MAX_SUSPECTS)
        return;
    if (suspect == end) {
        survey->n_suspects++;
        found.culprits = VG_(newXA)(VG_(malloc), "report.survey", VG_(free), sizeof(Culprit *));
        *suspect = found;
    } else if (rank(culprit) > rank(suspect->verdict->culprit)) {
        found.culprits = suspect->culprits;
        *suspect = found;
    }
    add_culprit(suspect->culprits, culprit);
}

/* Takes every byte of a short run of undefined bytes. While one cause goes on the steps lengthen, so that a run of n
   bytes costs about 8 * sqrt(n) probes. */
static void survey_buffer(Survey *survey, const Verdict *on_use, const Use *use, const Occurrence *seen) {
    const Verdict *previous = NULL;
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
        Verdict *verdict = verdict_on_origin(on_use, use, origin);
        add_evidence(survey, use, (Suspect){verdict, origin, offset, NULL});
        repeats = verdict == previous ? repeats + 1 : 0;
        previous = verdict;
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
    Verdict *on_use = verdict_on_use(&use);
    Survey survey = {.suppressed = on_use->suppression != NULL ? on_use : NULL};
    if (survey.suppressed == NULL)
        survey_buffer(&survey, on_use, &use, &seen);
    if (survey.suppressed != NULL)
        ledger_count(survey.suppressed);

    for (Suspect *suspect = survey.suspects; suspect < survey.suspects + survey.n_suspects; suspect++) {
        if (!ledger_count(suspect->verdict)) {
            seen.origin = suspect->origin;
            seen.offset = suspect->offset;
            seen.culprits = suspect->culprits;
            if (seen.undefined_bytes == 0)
                seen.undefined_bytes = count_undefined_bytes(a, size);
            ledger_report(suspect->verdict->culprit, &use, &seen);
        }
        VG_(deleteXA)(suspect->culprits);
    }
    ledger_pause(tid);
    return a + first;
}
