/* flow_read and flow_write for an instruction that runs many times. A Site belongs to one such load or store, and
   caches what it has looked up: its stack trace, and the object at the address. The cache is good for one *epoch*. */
#ifndef UNDEFGRIND_ORIGIN_SITE_H
#define UNDEFGRIND_ORIGIN_SITE_H

#include "base/bytes.h"
#include "origin/flow.h"
#include "origin/fresh.h"
#include "origin/node.h"
#include "shadow/shadow.h"

/* Add 1 whenever another thread or another call of a function runs, or an object begins or ends. Never 0. */
extern ULong site_epoch;

/* All zero at first. */
typedef struct {
    ULong epoch;
    const Trace *trace; /* NULL until it is needed */
    Fresh fresh;        /* for reads */
    ReadAccess access;  /* for reads: the latest load, unless a range was set */
    ULong serial;       /* for reads of a frame, in place in a position */
    Span target;        /* for writes: where `into` holds */
    Tag *into;
    UWord copy_key; /* for writes: stands for `trace` and `into` in node_copy; 0 until it is needed */
    TraceHistory history;
    Bool is_quiet;     /* its writes save registers, which is no copy worth telling of */
    Bool is_hand_over; /* its writes are copies although they move nothing */
} Site;

static inline void site_refresh(Site *site) {
    if (site->epoch == site_epoch)
        return;
    site->epoch = site_epoch;
    site->trace = NULL;
    site->fresh.span = site->target = (Span){0, 0};
}

static inline const Trace *site_trace(Site *site, ThreadId tid) {
    if (site->trace == NULL)
        site->trace = trace_of_thread(tid);
    return site->trace;
}

static inline const Trace *site_history_trace(Site *site, ThreadId tid) {
    if (site->trace == NULL)
        site->trace = trace_for_history(tid, &site->history);
    return site->trace;
}

void site_read(Site *site, ThreadId tid, Addr a, UInt size, Shadow *out);

/* site_read for the client's own loads: what is not addressable counts as defined in a range that it has us ignore. */
void site_load(Site *site, ThreadId tid, Addr a, UInt size, Shadow *out);

void site_write(Site *site, ThreadId tid, Addr a, UInt size, const Shadow *in);

typedef struct {
    UWord key; /* the node */
    ULong epoch;
    Fresh fresh;
} RecentRead;

enum { N_RECENT_READS = 8 };
extern RecentRead site_recent_reads[N_RECENT_READS];

/* The fresh memory that `origin` was read from in this epoch, if it has not been copied since; else NULL. */
static inline const Fresh *site_recent_read(Origin origin) {
    const RecentRead *read = &site_recent_reads[origin_node(origin) % N_RECENT_READS];
    return read->key == origin_node(origin) && read->epoch == site_epoch ? &read->fresh : NULL;
}

/* The same, if that memory overlaps the 4 bytes at `a`. Otherwise a write there is to TARGET_ELSEWHERE. */
static inline const Fresh *site_home(Origin origin, Addr a) {
    const Fresh *home = site_recent_read(origin);
    return home != NULL && a + SHADOW_SLOT_BYTES > home->span.start && a < home->span.end ? home : NULL;
}

/* Where a write puts a value, compared with the fresh memory that it was read from. */
typedef enum {
    TARGET_ELSEWHERE,
    TARGET_SAME_OBJECT,
    TARGET_OWN, /* where it was read, and unchanged: that memory can stay fresh */
} WriteTarget;

/* Not for a mixed origin. */
static inline WriteTarget site_write_target(const Site *site, Origin origin, Addr a) {
    /* In a frame, a value that moves further than this has gone to another variable. */
    enum { VARIABLE_BITS = 32 };
    const Fresh *fresh = site_recent_read(origin);
    if (fresh == NULL || site->is_hand_over || !span_holds(fresh->span, a))
        return TARGET_ELSEWHERE;
    Origin own = {fresh->base + 8 * a};
    ULong compared = ORIGIN_POSITION_MASK & ~(fresh->is_frame ? SERIAL_MASK : 0);
    ULong distance = (origin.raw & compared) - (own.raw & compared);
    if (distance == 0 && origin_grain(origin) == GRAIN_EXACT)
        return TARGET_OWN;
    SizeT reach = fresh->is_frame ? VARIABLE_BITS : 8 * (fresh->span.end - fresh->span.start);
    return distance < reach || -distance < reach ? TARGET_SAME_OBJECT : TARGET_ELSEWHERE;
}

/* Whether a write to TARGET_ELSEWHERE adds to the history. It does not if the slot at `a` holds something of this node
   already, as it does when a sum is updated. In a sort the processor could not predict that, so it takes no branch. */
static inline Bool site_write_is_copy(const Site *site, Addr a, UInt node) {
    if (site->is_quiet || site->is_hand_over || !(*shadow_flags(a) & SHADOW_FLAG_STORED))
        return !site->is_quiet;
    return (*(const UInt *)shadow_bits(a & -(Addr)SHADOW_SLOT_BYTES) == 0) |
           (origin_node((Origin){*shadow_origin_slot(a)}) != node);
}

/* The origin of the 4 bytes that start `skip` (1 to 3) bytes into one slot and go on in the next, whose shadow is
   `undefined`. Returns False unless they are one stretch of a source. */
static inline Bool origin_across_slots(const Origin slots[2], UInt skip, UInt undefined, Origin *origin) {
    Bool has_low = undefined << 8 * skip != 0;
    Bool has_high = undefined >> (32 - 8 * skip) != 0;
    *origin = has_low ? origin_moved(slots[0], 8L * skip) : origin_moved(slots[1], 8L * skip - 32);
    return origin_grain(slots[!has_low]) == GRAIN_EXACT && (!has_low || !has_high || slots[1].raw == slots[0].raw + 32);
}

/* Bit i: byte i of the word is not 0. */
static inline UInt nonzero_bytes(UInt word) {
    UInt tops = (((word & 0x7F7F7F7F) + 0x7F7F7F7F) | word) & 0x80808080;
    return (UInt)((tops * 0x00204081ULL) >> 28) & 15;
}

#endif
