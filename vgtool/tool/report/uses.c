/* Finds what to blame for a use of a value, a buffer or a pointer. */
#include "report/report.h"

#include "pub_tool_mallocfree.h"
#include "report/ledger.h"
#include "shadow/shadow.h"

/* Of the causes in one source, a use is charged to the first with the highest rank. */
static UInt rank(const Verdict *verdict) {
    return verdict->suppression != NULL ? 0 : verdict->culprit->padding ? 1 : 2;
}
enum { TOP_RANK = 2 };

static Origin origin_in_byte(const Shadow *value, UInt byte) {
    UInt bit = 8 * (byte % 4) + __builtin_ctz(value->undefined.u8[byte]);
    return origin_of_bit(value->origin[byte / 4], bit);
}

static Verdict *blame_value(const Verdict *on_use, const Use *use, const Shadow *value, Origin *blamed) {
    Verdict *best = NULL;
    Origin previous = ORIGIN_UNKNOWN;
    for (UInt byte = 0; byte < use->value_size; byte++) {
        if (value->undefined.u8[byte] == 0)
            continue;
        Origin origin = origin_in_byte(value, byte);
        if (best != NULL && (origin.raw == previous.raw || origin_node(origin) == ORIGIN_NODE_UNKNOWN))
            continue;
        previous = origin;
        Verdict *verdict = verdict_on_origin(on_use, use, origin);
        if (best == NULL || rank(verdict) > rank(best)) {
            best = verdict;
            *blamed = origin;
        }
        if (rank(best) == TOP_RANK)
            break;
    }
    return best != NULL ? best : verdict_on_origin(on_use, use, ORIGIN_UNKNOWN);
}

void report_value_use(ThreadId tid, FindingKind kind, const Trace *where, const Shadow *value, UInt size,
                      const HChar *parameter) {
    Use use = {kind, where, parameter, size};
    Origin origin = ORIGIN_UNKNOWN;
    Verdict *verdict = verdict_on_use(&use);
    if (verdict->suppression == NULL)
        verdict = blame_value(verdict, &use, value, &origin);
    if (ledger_count(verdict))
        return;
    Occurrence seen = {.tid = tid, .origin = origin, .undefined = &value->undefined, .size = size};
    ledger_report(verdict->culprit, &use, &seen);
    ledger_pause(tid);
}

void report_invalid_free(ThreadId tid, const Trace *where, Addr a) {
    Use use = {FINDING_INVALID_FREE, where, NULL, 0};
    Verdict *verdict = verdict_on_use(&use);
    if (verdict->suppression == NULL)
        verdict = verdict_on_origin(verdict, &use, ORIGIN_UNKNOWN);
    if (ledger_count(verdict))
        return;
    ledger_report(verdict->culprit, &use, &(Occurrence){.tid = tid, .origin = ORIGIN_UNKNOWN, .address = a});
    ledger_pause(tid);
}

/* ---- Buffers: each source in one is a finding, which lists the source's members there ---- */

/* A buffer is searched to its end for a first cause to report, and then this much longer for others. */
enum { PROBES_AFTER_A_HIT = 4096, MAX_SUSPECTS = 16 };

typedef struct {
    Verdict *verdict;
    Origin origin;
    SizeT offset;
    XArray *members;
} Suspect;

typedef struct {
    UInt n_suspects;
    Suspect suspects[MAX_SUSPECTS];
    Verdict *suppressed; /* the first, if any */
} Survey;

static void add_member(XArray *members, const HChar *member) {
    for (Word i = 0; i < VG_(sizeXA)(members); i++) {
        if (string_equals(*(const HChar **)VG_(indexXA)(members, i), member))
            return;
    }
    VG_(addToXA)(members, &member);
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
        found.members = VG_(newXA)(VG_(malloc), "report.members", VG_(free), sizeof(HChar *));
        *suspect = found;
    } else if (rank(found.verdict) > rank(suspect->verdict)) {
        found.members = suspect->members;
        *suspect = found;
    }
    if (culprit->member != NULL)
        add_member(suspect->members, culprit->member);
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
            seen.members = suspect->members;
            if (seen.undefined_bytes == 0)
                seen.undefined_bytes = count_undefined_bytes(a, size);
            ledger_report(suspect->verdict->culprit, &use, &seen);
        }
        VG_(deleteXA)(suspect->members);
    }
    ledger_pause(tid);
    return a + first;
}
