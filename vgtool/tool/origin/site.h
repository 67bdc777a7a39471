/* flow_read and flow_write for an instruction that runs many times. A Site belongs to one such load or store, and
   caches what it has looked up: its stack trace, and the object at the address. The cache is good for one *epoch*. */
#ifndef UNDEFGRIND_ORIGIN_SITE_H
#define UNDEFGRIND_ORIGIN_SITE_H

#include "base/cache.h"
#include "origin/flow.h"
#include "origin/fresh.h"
#include "shadow/shadow.h"

/* Add 1 whenever another thread or another call of a function runs, or an object begins or ends. Never 0. */
extern ULong site_epoch;

/* What a site's last write did to an origin, and where a write of the same node and grain would do the same. */
typedef struct {
    Span span;
    Origin origin;
    ULong change; /* the bits that it flips */
    Bool updates; /* the slot held that node already */
} WriteCache;

/* All zero at first. */
typedef struct {
    ULong epoch;
    const Trace *trace; /* NULL until it is needed */
    Fresh fresh;        /* for reads */
    ReadAccess access;  /* for reads: the latest load, unless a range was set */
    ULong serial;       /* for reads of a frame, in place in a position */
    Span target;        /* for writes: where `into` holds */
    Tag *into;
    WriteCache write_cache;
    UInt from, to; /* for writes: the latest node, before and after */
    UInt writes;   /* in this epoch; the first forms no write cache, since it is often the only one */
    UChar traces_spent;
    Bool is_quiet;     /* its writes save registers, which is no copy worth telling of */
    Bool is_hand_over; /* its writes are copies although they move nothing */
} Site;

static inline void site_refresh(Site *site) {
    if (site->epoch == site_epoch)
        return;
    site->epoch = site_epoch;
    site->trace = NULL;
    site->writes = 0;
    site->fresh.span = site->target = site->write_cache.span = (Span){0, 0};
}

static inline const Trace *site_trace(Site *site, ThreadId tid) {
    if (site->trace == NULL)
        site->trace = trace_of_thread(tid);
    return site->trace;
}

static inline const Trace *site_history_trace(Site *site, ThreadId tid) {
    if (site->trace == NULL)
        site->trace = trace_for_history(tid, &site->traces_spent);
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
    const RecentRead *read = CACHE_PLACE(site_recent_reads, origin_node(origin));
    return read->key == origin_node(origin) && read->epoch == site_epoch ? &read->fresh : NULL;
}

/* Whether the slot at `a` holds something of this node already, as it does when a sum is updated. */
static inline Bool site_slot_holds_node(Addr a, UInt node) {
    return (*shadow_flags(a) & SHADOW_FLAG_STORED) && *(const UInt *)shadow_bits(a & -(Addr)SHADOW_SLOT_BYTES) != 0 &&
           origin_node((Origin){*shadow_origin_slot(a)}) == node;
}

/* Bit i: byte i of the word is not 0. */
static inline UInt nonzero_bytes(UInt word) {
    UInt tops = (((word & 0x7F7F7F7F) + 0x7F7F7F7F) | word) & 0x80808080;
    return (UInt)((tops * 0x00204081ULL) >> 28) & 15;
}

#endif
