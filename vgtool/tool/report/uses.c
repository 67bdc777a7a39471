/* Finds what to blame for a use of a value, or a bad free. */
#include "report/report.h"

#include "report/ledger.h"

/* Of the causes in one value, a use is charged to the first with the highest rank. */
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
