/* Finds every cause of the undefined bytes in a buffer, in time that is linear in its size.

   Each source in the buffer is one finding, which lists that source's members there. Deciding what a byte's cause is
   takes several look-ups, so it is done only where a byte lies outside the member that the one before came from. */
#include "finding/report.h"

#include "pub_tool_mallocfree.h"
#include "pub_tool_wordfm.h"

#include "finding/counts.h"
#include "origin/site.h"
#include "shadow/shadow.h"

/* The undefined bytes of one source, and the one among them that its finding is to show. */
typedef struct {
    SuppressionMatch *match;
    Origin origin;
    SizeT offset;
    XArray *cause_sites; /* const CauseSite *: one for each of the source's members and holes in the buffer */
} SourceInBuffer;

typedef struct {
    ThreadId tid;
    Addr start;
    const Use *use;
    const SuppressionMatch *on_use;
    ULong serial;
    Site reader;
    XArray *sources;              /* SourceInBuffer, in the order of their first bytes */
    WordFM *source_index;         /* from Cause.source to the index in `sources` */
    XArray *matches;              /* SuppressionMatch *: each that is not suppressed */
    SuppressionMatch *suppressed; /* the first, if any */

    /* The latest member. More bytes from it tell nothing new. */
    Bool has_member;
    const Source *member_source;
    BitRange member;
} BufferScan;

/* A cause that no finding has mentioned comes first, then one that has a finding to count for. A member beats padding.
 */
static UInt rank(const CauseSite *cause_site) {
    const Cause *cause = cause_site->cause;
    return (cause->scope != 0 ? 2 : cause->listed ? 0 : 4) + !cause_site->padding;
}

static void add_cause_site(XArray *cause_sites, const CauseSite *cause_site) {
    for (Word i = 0; i < VG_(sizeXA)(cause_sites); i++) {
        const CauseSite *listed = cause_site_at(cause_sites, i);
        if (listed->cause == cause_site->cause &&
            (cause_site->member == NULL || string_equals(listed->member, cause_site->member)))
            return;
    }
    VG_(addToXA)(cause_sites, &cause_site);
}

static void add_evidence(BufferScan *scan, SourceInBuffer found) {
    const CauseSite *cause_site = found.match->cause_site;
    if (scan->use->kind == FINDING_DEVICE_COPY && cause_site->padding)
        return;
    if (found.match->suppression != NULL) {
        scan->suppressed = scan->suppressed != NULL ? scan->suppressed : found.match;
        return;
    }
    VG_(addToXA)(scan->matches, &found.match);
    UWord index;
    if (!VG_(lookupFM)(scan->source_index, NULL, &index, cause_site->source)) {
        found.cause_sites = VG_(newXA)(VG_(malloc), "report.scan", VG_(free), sizeof(CauseSite *));
        index = VG_(addToXA)(scan->sources, &found);
        VG_(addToFM)(scan->source_index, cause_site->source, index);
    }
    SourceInBuffer *source = VG_(indexXA)(scan->sources, (Word)index);
    found.cause_sites = source->cause_sites;
    if (rank(cause_site) > rank(source->match->cause_site))
        *source = found;
    add_cause_site(source->cause_sites, cause_site);
}

static Bool is_in_latest_member(const BufferScan *scan, Origin origin) {
    ULong bit;
    const Source *source = origin_source(origin, &bit);
    return scan->has_member && source == scan->member_source &&
           (source == NULL || bit - scan->member.start < scan->member.length);
}

static void visit_byte(BufferScan *scan, Addr a, Origin origin) {
    if (is_in_latest_member(scan, origin))
        return;
    SuppressionMatch *match = suppression_cache_for_origin(scan->on_use, scan->use, origin);
    if (match->last_scan != scan->serial)
        add_evidence(scan, (SourceInBuffer){match, origin, a - scan->start, NULL});
    match->last_scan = scan->serial;

    Place place;
    scan->has_member = True;
    scan->member_source = place.source = origin_source(origin, &place.bit_offset);
    if (place.source != NULL)
        scan->member = naming_key_range(place);
}

static void visit_slot(BufferScan *scan, Addr a, UInt undefined, Origin slot) {
    if (!origin_is_mixed(slot) && is_in_latest_member(scan, origin_of_bit(slot, __builtin_ctz(undefined))) &&
        is_in_latest_member(scan, origin_of_bit(slot, 31 - __builtin_clz(undefined))))
        return;
    for (UInt byte = 0; byte < SHADOW_SLOT_BYTES; byte++)
        if (undefined >> 8 * byte & 0xFF)
            visit_byte(scan, a + byte, origin_of_bit(slot, 8 * byte + __builtin_ctz(undefined >> 8 * byte)));
}

/* How many bytes from `a` on were never written, and lie in the latest member, as most of a large array do. */
static SizeT fresh_bytes_in_member(const BufferScan *scan, Addr a, Addr end) {
    const Fresh *fresh = &scan->reader.fresh;
    end = VG_MIN(VG_MIN(end, fresh->span.end), VG_ROUNDUP(a + 1, SHADOW_CHUNK_BYTES));
    if (!span_holds(fresh->span, a) || shadow_chunk_has_origins(a) ||
        !is_in_latest_member(scan, (Origin){fresh->base + 8 * a}) ||
        !is_in_latest_member(scan, (Origin){fresh->base + 8 * end - 1}))
        return 0;
    return end - a;
}

static void scan_buffer(BufferScan *scan, Addr a, Addr end) {
    site_epoch++;
    scan->reader.access = (ReadAccess){{scan->start, end}, .is_range = True};
    while ((a += shadow_defined_prefix(a, end - a)) < end) {
        Shadow piece;
        UInt size = VG_MIN(end - a, a % SHADOW_SLOT_BYTES != 0 ? -a % SHADOW_SLOT_BYTES : VALUE_MAX_BYTES);
        site_read(&scan->reader, scan->tid, a, size, &piece);
        for (UInt slot = 0; slot * SHADOW_SLOT_BYTES < size; slot++)
            if (piece.undefined.u32[slot] != 0)
                visit_slot(scan, a + slot * SHADOW_SLOT_BYTES, piece.undefined.u32[slot], piece.origin[slot]);
        a += size;
        a += fresh_bytes_in_member(scan, a, end);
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

static void report_source(const Use *use, Occurrence *seen, const SourceInBuffer *source) {
    if (counts_add_repeat(source->match))
        return;
    seen->origin = source->origin;
    seen->offset = source->offset;
    seen->cause_sites = source->cause_sites;
    if (seen->undefined_bytes == 0)
        seen->undefined_bytes = count_undefined_bytes(seen->address, seen->size);
    counts_report(source->match->cause_site, use, seen);
}

/* One finding may stand for objects from several allocation sites, and an old baseline may know only some of them. */
static void record_other_sites(const XArray *matches) {
    for (Word i = 0; i < VG_(sizeXA)(matches); i++) {
        SuppressionMatch *match = *(SuppressionMatch **)VG_(indexXA)(matches, i);
        if (match->cause_site->cause->scope == finding_counts.scope && match->scope != finding_counts.scope)
            counts_record_site(match);
    }
}

Addr report_memory_use(ThreadId tid, FindingKind kind, Addr a, SizeT size, const HChar *what) {
    static ULong n_scans;
    Addr first = a + shadow_defined_prefix(a, size);
    if (LIKELY(first == a + size))
        return 0;
    Use use = {kind, trace_of_thread(tid), .parameter = what};
    SuppressionMatch *on_use = suppression_cache_for_use(&use);
    if (on_use->suppression != NULL) {
        counts_add_repeat(on_use);
        return first;
    }
    BufferScan scan = {.tid = tid, .start = a, .use = &use, .on_use = on_use, .serial = ++n_scans};
    scan.sources = VG_(newXA)(VG_(malloc), "report.scan", VG_(free), sizeof(SourceInBuffer));
    scan.matches = VG_(newXA)(VG_(malloc), "report.scan", VG_(free), sizeof(SuppressionMatch *));
    scan.source_index = VG_(newFM)(VG_(malloc), "report.scan", VG_(free), NULL);
    scan_buffer(&scan, first, a + size);
    if (scan.suppressed != NULL)
        counts_add_repeat(scan.suppressed);

    Occurrence seen = {.tid = tid, .address = a, .size = size};
    for (Word i = 0; i < VG_(sizeXA)(scan.sources); i++) {
        const SourceInBuffer *source = VG_(indexXA)(scan.sources, i);
        report_source(&use, &seen, source);
        VG_(deleteXA)(source->cause_sites);
    }
    record_other_sites(scan.matches);
    VG_(deleteXA)(scan.matches);
    VG_(deleteXA)(scan.sources);
    VG_(deleteFM)(scan.source_index, NULL, NULL);
    finding_sink->after_use(tid);
    return first;
}
