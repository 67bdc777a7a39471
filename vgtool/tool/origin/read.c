/* Reads the shadow of memory, and finds the origin of each undefined slot: the stored one, or that of fresh memory. */
#include "base/bytes.h"
#include "base/hash.h"
#include "memory/addressable.h"
#include "origin/node.h"
#include "origin/site.h"
#include "shadow/stamp.h"

ULong site_epoch = 1;
RecentRead site_recent_reads[N_RECENT_READS];

static void look_up(Site *site, ThreadId tid, Addr a) {
    fresh_at(tid, a, site->access, site_history_trace(site, tid), &site->fresh);
    if (site->fresh.is_frame)
        site->serial = hash_add(site_epoch, site->fresh.span.end) & SERIAL_MASK;
    UInt node = origin_node((Origin){site->fresh.base + 8 * a});
    site_recent_reads[node % N_RECENT_READS] = (RecentRead){node, site_epoch, site->fresh};
}

/* A word of a frame keeps the serial number of its first read, so that a second read counts as the same garbage. */
static ULong serial_at(const Site *site, Addr a) {
    UChar *flags = shadow_flags(a);
    if (*flags == 0) {
        shadow_note_origin(a);
        *flags = SHADOW_FLAG_SERIAL;
        *shadow_origin_slot(a) = site->serial;
    }
    return *flags == SHADOW_FLAG_SERIAL ? *shadow_origin_slot(a) : site->serial;
}

static inline Origin fresh_byte(Site *site, ThreadId tid, Addr a) {
    if (UNLIKELY(!span_holds(site->fresh.span, a) || shadow_stamp_at(a) != site->fresh.stamp))
        look_up(site, tid, a);
    return (Origin){site->fresh.base + 8 * a + (site->fresh.is_frame ? serial_at(site, a) : 0)};
}

static inline Origin byte_origin(Site *site, ThreadId tid, Addr a) {
    if (*shadow_flags(a) >> a % SHADOW_SLOT_BYTES & 1)
        return origin_of_byte((Origin){*shadow_origin_slot(a)}, a % SHADOW_SLOT_BYTES);
    return fresh_byte(site, tid, a);
}

static Origin read_bytewise(Site *site, ThreadId tid, Addr a, UInt undefined) {
    if (undefined <= 0xFF)
        return byte_origin(site, tid, a);
    Origin bytes[4];
    for (UInt i = 0; i < 4; i++)
        if (undefined >> 8 * i & 0xFF)
            bytes[i] = byte_origin(site, tid, a + i);
    return origin_pack(bytes, undefined);
}

static Origin read_unaligned(Site *site, ThreadId tid, Addr a, UInt undefined) {
    UInt skip = a % SHADOW_SLOT_BYTES;
    UInt stored = ((shadow_flags(a)[0] & SHADOW_FLAG_STORED) | shadow_flags(a)[1] << SHADOW_SLOT_BYTES) >> skip;
    Origin origin;
    if ((nonzero_bytes(undefined) & ~stored) == 0 &&
        origin_across_slots((const Origin *)shadow_origin_slot(a), skip, undefined, &origin))
        return origin;
    return read_bytewise(site, tid, a, undefined);
}

/* The origin of the 4 bytes at `a`, whose shadow is `undefined`. */
static inline Origin read_slot(Site *site, ThreadId tid, Addr a, UInt undefined) {
    if (UNLIKELY(a % SHADOW_SLOT_BYTES != 0))
        return read_unaligned(site, tid, a, undefined);
    UInt stored = *shadow_flags(a) & SHADOW_FLAG_STORED;
    if (stored == SHADOW_FLAG_STORED)
        return (Origin){*shadow_origin_slot(a)};
    UInt bytes = nonzero_bytes(undefined);
    if ((bytes & ~stored) == 0)
        return (Origin){*shadow_origin_slot(a)};
    if ((bytes & stored) == 0) {
        UInt first = __builtin_ctz(bytes);
        Origin origin = fresh_byte(site, tid, a + first);
        if (a + 31 - __builtin_clz(bytes) < site->fresh.span.end)
            return origin_moved(origin, -8L * first);
    }
    return read_bytewise(site, tid, a, undefined);
}

void site_read(Site *site, ThreadId tid, Addr a, UInt size, Shadow *out) {
    out->undefined = (Bits){{0}};
    bytes_move(&out->undefined, shadow_bits(a), size);
    site_refresh(site);
    if (!site->access.is_range)
        site->access.span = (Span){a, a + size};
    for (UInt slot = 0; 4 * slot < size; slot++)
        if (out->undefined.u32[slot] != 0)
            out->origin[slot] = read_slot(site, tid, a + 4 * slot, out->undefined.u32[slot]);
}

static __attribute__((noinline)) void define_ignored_bytes(Site *site, Addr a, UInt size, Shadow *out) {
    /* Forget the cached range, or quick_read would serve the next load without this test. */
    if (access_ignores_part_of(site->fresh.span))
        site->fresh.span = (Span){0, 0};
    for (UInt i = 0; i < size; i++)
        if (out->undefined.u8[i] != 0 && access_ignores_part_of((Span){a + i, a + i + 1}) &&
            addressable_prefix(a + i, 1) == 0)
            out->undefined.u8[i] = 0;
}

void site_load(Site *site, ThreadId tid, Addr a, UInt size, Shadow *out) {
    site_read(site, tid, a, size, out);
    if (UNLIKELY(access_has_ignored_ranges))
        define_ignored_bytes(site, a, size, out);
}

void flow_read(ThreadId tid, Addr a, UInt size, Shadow *out) {
    Site site = {0};
    site_epoch++;
    site_read(&site, tid, a, size, out);
}

Origin flow_origin_at(ThreadId tid, Addr a) {
    Shadow byte;
    flow_read(tid, a, 1, &byte);
    return origin_of_bit(byte.origin[0], __builtin_ctz(byte.undefined.u8[0]));
}
