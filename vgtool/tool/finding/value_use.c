/* Finds what to blame for a use of a value, or a bad free. */
#include "finding/report.h"

#include "base/checks.h"
#include "finding/bad_access.h"
#include "finding/counts.h"

/* Of the causes in one value, a use is charged to the first with the highest rank. */
static UInt rank(const SuppressionMatch *match) {
    return match->suppression != NULL ? 0 : match->cause_site->padding ? 1 : 2;
}
enum { TOP_RANK = 2 };

static Origin origin_in_byte(const Shadow *value, UInt byte) {
    UInt bit = 8 * (byte % 4) + __builtin_ctz(value->undefined.u8[byte]);
    return origin_of_bit(value->origin[byte / 4], bit);
}

static SuppressionMatch *blame_value(const SuppressionMatch *on_use, const Use *use, const Shadow *value,
                                     Origin *blamed) {
    SuppressionMatch *best = NULL;
    Origin previous = ORIGIN_UNKNOWN;
    for (UInt byte = 0; byte < use->value_size; byte++) {
        if (value->undefined.u8[byte] == 0)
            continue;
        Origin origin = origin_in_byte(value, byte);
        if (best != NULL && (origin.raw == previous.raw || origin_node(origin) == ORIGIN_NODE_UNKNOWN))
            continue;
        previous = origin;
        SuppressionMatch *match = suppression_cache_for_origin(on_use, use, origin);
        if (best == NULL || rank(match) > rank(best)) {
            best = match;
            *blamed = origin;
        }
        if (rank(best) == TOP_RANK)
            break;
    }
    return best != NULL ? best : suppression_cache_for_origin(on_use, use, ORIGIN_UNKNOWN);
}

void report_value_use(ThreadId tid, FindingKind kind, const Trace *where, const Shadow *value, UInt size,
                      const HChar *parameter) {
    if (check_is_on(CHECK_BOUNDS) && report_if_string_overruns(tid, where, value, size))
        return;
    Use use = {kind, where, parameter, .value_size = size};
    Origin origin = ORIGIN_UNKNOWN;
    SuppressionMatch *match = suppression_cache_for_use(&use);
    if (match->suppression == NULL)
        match = blame_value(match, &use, value, &origin);
    if (counts_add_repeat(match))
        return;
    Occurrence seen = {.tid = tid, .origin = origin, .undefined = &value->undefined, .size = size};
    counts_report(match->cause_site, &use, &seen);
    finding_sink->after_use(tid);
}

void report_invalid_free(ThreadId tid, const Trace *where, Addr a) {
    Use use = {FINDING_INVALID_FREE, .where = where};
    SuppressionMatch *match = suppression_cache_for_use(&use);
    if (match->suppression == NULL)
        match = suppression_cache_for_origin(match, &use, ORIGIN_UNKNOWN);
    if (counts_add_repeat(match))
        return;
    counts_report(match->cause_site, &use, &(Occurrence){.tid = tid, .origin = ORIGIN_UNKNOWN, .address = a});
    finding_sink->after_use(tid);
}
