/* Inlined fast paths for site_read and site_write, where a loop over an undefined tensor spends its time. The size
   must be a constant 1, 2, 4, 8, 16 or 32. They look nothing up, and return False where the full function is needed. */
#ifndef UNDEFGRIND_ORIGIN_QUICK_H
#define UNDEFGRIND_ORIGIN_QUICK_H

#include "base/bytes.h"
#include "origin/site.h"

#define QUICK static inline __attribute__((always_inline))

/* The flags of 8 slots. */
#define ALL_STORED (0x0101010101010101ULL * SHADOW_FLAG_STORED)

QUICK ULong quick_load(const void *from, UInt size) {
    return size == 8   ? *(const Bytes8 *)from
           : size == 4 ? *(const Bytes4 *)from
           : size == 2 ? *(const Bytes2 *)from
                       : *(const UChar *)from;
}

QUICK Bool quick_is_inside(const Site *site, Span span, Addr a, UInt size) {
    return site->epoch == site_epoch && a >= span.start && a + size <= span.end;
}

/* The flags of a part of one slot. */
QUICK UInt quick_flags_of(Addr a, UInt size) {
    return ((1U << size) - 1) << a % SHADOW_SLOT_BYTES;
}

QUICK Bool quick_read_stored(Addr a, UInt size, Shadow *out) {
    if (size >= SHADOW_SLOT_BYTES) {
        if (size == SHADOW_SLOT_BYTES)
            out->origin[0].raw = *shadow_origin_slot(a);
#pragma GCC unroll 4
        for (UInt pair = 0; pair < size / 8; pair++)
            ((Bytes16 *)out->origin)[pair] = ((const Bytes16 *)shadow_origin_slot(a))[pair];
        return True;
    }
    Origin slot = {*shadow_origin_slot(a)};
    if (origin_is_mixed(slot))
        return False;
    UInt byte = a % SHADOW_SLOT_BYTES;
    out->origin[0] = size == 1                           ? origin_of_byte(slot, byte)
                     : origin_grain(slot) == GRAIN_WHOLE ? slot
                                                         : origin_moved(slot, 8L * byte);
    return True;
}

/* Fills in out->undefined even where it returns False. */
QUICK Bool quick_read(const Site *site, Addr a, UInt size, Shadow *out) {
    const UChar *bits = shadow_bits(a);
    Bytes16 low = size >= 16 ? *(const Bytes16 *)bits : (Bytes16){quick_load(bits, size), 0};
    Bytes16 high = size == 32 ? ((const Bytes16 *)bits)[1] : (Bytes16){0, 0};
    ((Bytes16 *)&out->undefined)[0] = low;
    ((Bytes16 *)&out->undefined)[1] = high;
    low |= high;
    if ((low[0] | (size >= 16 ? low[1] : 0)) == 0)
        return True;
    if (a % (size < SHADOW_SLOT_BYTES ? size : SHADOW_SLOT_BYTES) != 0)
        return False;
    UInt n_slots = (size + SHADOW_SLOT_BYTES - 1) / SHADOW_SLOT_BYTES;
    ULong wanted = size < SHADOW_SLOT_BYTES ? quick_flags_of(a, size) : ALL_STORED >> (64 - 8 * n_slots);
    ULong flags = quick_load(shadow_flags(a), n_slots) & wanted;
    if (flags == wanted)
        return quick_read_stored(a, size, out);
    if (flags != 0 || site->fresh.is_frame || !quick_is_inside(site, site->fresh.span, a, size))
        return False;
    Bytes16 pair = (Bytes16){0, 32} + (site->fresh.base + 8 * a);
#pragma GCC unroll 4
    for (UInt i = 0; 2 * i < n_slots; i++)
        ((Bytes16 *)out->origin)[i] = pair + 64 * i;
    return True;
}

/* Writes 1 or 2 bytes. Returns False unless the slot's other stored bytes fit the same origin, as when a loop fills
   it. */
QUICK Bool quick_write_part(Addr a, UInt size, Origin origin) {
    Grain grain = origin_grain(origin);
    if (grain != GRAIN_EXACT && (size == 1 || grain != GRAIN_BYTES))
        origin = origin_with_grain(origin, size == 1 ? GRAIN_BYTES : GRAIN_HALVES);
    origin = origin_moved(origin, -8L * (Long)(a % SHADOW_SLOT_BYTES));
    UInt own = quick_flags_of(a, size);
    UInt others = *shadow_flags(a) & SHADOW_FLAG_STORED & ~own;
    if (others != 0 && *shadow_origin_slot(a) != origin.raw)
        return False;
    *shadow_origin_slot(a) = origin.raw;
    *shadow_flags(a) = others | own;
    return True;
}

/* Repeats what the site's last write decided, if this one is like it. */
QUICK Bool quick_write(const Site *site, Addr a, UInt size, const Shadow *in) {
    const WriteCache *write_cache = &site->write_cache;
    Bytes16 differences = {in->origin[0].raw ^ write_cache->origin.raw, 0};
#pragma GCC unroll 4
    for (UInt pair = 0; pair < size / 8; pair++)
        differences |= ((const Bytes16 *)in->origin)[pair] ^ write_cache->origin.raw;
    if ((differences[0] | differences[1]) >> ORIGIN_POSITION_BITS != 0 ||
        !quick_is_inside(site, write_cache->span, a, size) ||
        a % (size < SHADOW_SLOT_BYTES ? size : SHADOW_SLOT_BYTES) != 0 ||
        site_slot_holds_node(a, origin_node(write_cache->origin)) != write_cache->updates)
        return False;
    if (size < SHADOW_SLOT_BYTES && !quick_write_part(a, size, (Origin){in->origin[0].raw ^ write_cache->change}))
        return False;
    if (size == SHADOW_SLOT_BYTES)
        *shadow_origin_slot(a) = in->origin[0].raw ^ write_cache->change;
#pragma GCC unroll 4
    for (UInt pair = 0; pair < size / 8; pair++)
        ((Bytes16 *)shadow_origin_slot(a))[pair] = ((const Bytes16 *)in->origin)[pair] ^ write_cache->change;
    __builtin_memset(shadow_flags(a), SHADOW_FLAG_STORED, size / SHADOW_SLOT_BYTES);
    __builtin_memcpy(shadow_bits(a), &in->undefined, size);
    return True;
}

#endif
