/* flow_read and flow_write for code that runs many times. A site keeps what it has looked up until the epoch ends. */
#ifndef UNDEFGRIND_ORIGIN_SITE_H
#define UNDEFGRIND_ORIGIN_SITE_H

#include "amd64/bytes.h"
#include "origin/flow.h"
#include "origin/fresh.h"
#include "shadow/shadow.h"

/* The flags of 8 slots. */
#define ALL_STORED (0x0101010101010101ULL * SHADOW_FLAG_STORED)

/* Within one epoch, one activation of one thread runs, and no object begins or ends. Never 0. */
extern ULong site_epoch;

/* All zero at first. */
typedef struct {
    ULong epoch;
    const Trace *trace; /* NULL until it is needed */
    Fresh fresh;        /* for reads */
    ULong serial;       /* for reads of a frame, in place in a position */
    Span target;        /* for writes: where `into` holds */
    Tag *into;
    UInt from, to; /* for writes: the latest node, before and after */
    UChar traces_spent;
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
        site->trace = trace_for_history(tid, &site->traces_spent);
    return site->trace;
}

void site_read(Site *site, ThreadId tid, Addr a, UInt size, Shadow *out);

/* site_read in two parts. The first needs no site, and returns False if the second is needed. */
static inline __attribute__((always_inline)) Bool site_read_stored(Addr a, UInt size, Shadow *out) {
    const UChar *bits = shadow_bits(a);
    Bytes16 low = {0, 0};
    Bytes16 high = {0, 0};
    if (size == 16 || size == 32) {
        low = *(const Bytes16 *)bits;
        high = size == 32 ? ((const Bytes16 *)bits)[1] : high;
    } else if (size <= 8) {
        low[0] = size == 8   ? *(const Bytes8 *)bits
                 : size == 4 ? *(const Bytes4 *)bits
                 : size == 1 ? *bits
                             : *(const Bytes8 *)bits & ((1ULL << 8 * size) - 1);
    }
    ((Bytes16 *)&out->undefined)[0] = low;
    ((Bytes16 *)&out->undefined)[1] = high;
    if (size > 8 && size != 16 && size != 32) {
        bytes_move(&out->undefined, bits, size);
        return False;
    }
    low |= high;
    if ((low[0] | low[1]) == 0)
        return True;
    if ((a | size) % SHADOW_SLOT_BYTES != 0)
        return False;
    const UChar *flags = shadow_flags(a);
    Bool is_stored = size == 32   ? *(const Bytes8 *)flags == ALL_STORED
                     : size == 16 ? *(const Bytes4 *)flags == (UInt)ALL_STORED
                     : size == 8  ? *(const Bytes2 *)flags == (UShort)ALL_STORED
                                  : *flags == SHADOW_FLAG_STORED;
    if (is_stored && size == 4)
        out->origin[0].raw = *shadow_origin_slot(a);
#pragma GCC unroll 4
    for (UInt pair = 0; pair < size / 8; pair++)
        if (is_stored)
            ((Bytes16 *)out->origin)[pair] = ((const Bytes16 *)shadow_origin_slot(a))[pair];
    return is_stored;
}

void site_read_origins(Site *site, ThreadId tid, Addr a, UInt size, Shadow *out);

void site_write(Site *site, ThreadId tid, Addr a, UInt size, const Shadow *in);

typedef struct {
    ULong epoch;
    UInt node;
    Fresh fresh;
} RecentRead;

enum { N_RECENT_READS = 8 };
extern RecentRead site_recent_reads[N_RECENT_READS];

/* The fresh memory that `origin` was read from in this epoch, if it has not been copied since; else NULL. */
static inline const Fresh *site_recent_read(Origin origin) {
    const RecentRead *read = &site_recent_reads[origin_node(origin) % N_RECENT_READS];
    return read->node == origin_node(origin) && read->epoch == site_epoch ? &read->fresh : NULL;
}

/* Bit i: byte i of the word is not 0. */
static inline UInt nonzero_bytes(UInt word) {
    UInt tops = (((word & 0x7F7F7F7F) + 0x7F7F7F7F) | word) & 0x80808080;
    return (UInt)((tops * 0x00204081ULL) >> 28) & 15;
}

#endif
