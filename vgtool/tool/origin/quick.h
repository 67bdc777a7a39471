/* Inlined fast paths for site_read and site_write, where loops on undefined data spend their time. The size
   must be a constant 1, 2, 4, 8, 16 or 32. They look nothing up, and return False where the full function is needed. */
#ifndef UNDEFGRIND_ORIGIN_QUICK_H
#define UNDEFGRIND_ORIGIN_QUICK_H

#include "base/bytes.h"
#include "origin/site.h"
#include "origin/strided.h"

#define QUICK static inline __attribute__((always_inline))

/* The flags of 8 slots. */
#define ALL_STORED (0x0101010101010101ULL * SHADOW_FLAG_STORED)
#define ALL_STAMPED (0x0101010101010101ULL * SHADOW_FLAG_STAMP)

QUICK ULong quick_load(const void *from, UInt size) {
    return size == 8   ? *(const Bytes8 *)from
           : size == 4 ? *(const Bytes4 *)from
           : size == 2 ? *(const Bytes2 *)from
                       : *(const UChar *)from;
}

/* Loads words again, which is sooner than taking them out of a vector register. */
QUICK Bool quick_has_undefined(const void *bits, UInt size) {
    ULong any = size < 8 ? quick_load(bits, size) : 0;
#pragma GCC unroll 4
    for (UInt i = 0; i < size / 8; i++)
        any |= ((const volatile Bytes8 *)bits)[i];
    return any != 0;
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
    if (size != 1 && origin_is_mixed(slot))
        return False;
    UInt byte = a % SHADOW_SLOT_BYTES;
    out->origin[0] = size == 1                           ? origin_of_byte(slot, byte)
                     : origin_grain(slot) == GRAIN_WHOLE ? slot
                                                         : origin_moved(slot, 8L * byte);
    return True;
}

/* Whether each byte that has an undefined bit has a stored origin. */
QUICK Bool quick_has_stored_origins(const UChar *bits, ULong flags, UInt n_slots) {
    /* For each value of a slot's flags, all bits of the bytes that have no stored origin. */
    static const UInt bare_bits[] = {0xFFFFFFFF, 0xFFFFFF00, 0xFFFF00FF, 0xFFFF0000, 0xFF00FFFF, 0xFF00FF00,
                                     0xFF0000FF, 0xFF000000, 0x00FFFFFF, 0x00FFFF00, 0x00FF00FF, 0x00FF0000,
                                     0x0000FFFF, 0x0000FF00, 0x000000FF, 0x00000000};
    UInt bare = 0;
#pragma GCC unroll 8
    for (UInt slot = 0; slot < n_slots; slot++)
        bare |= ((const Bytes4 *)bits)[slot] & bare_bits[flags >> 8 * slot & SHADOW_FLAG_STORED];
    return bare == 0;
}

/* Fills in out->undefined even where it returns False. */
QUICK Bool quick_read(const Site *site, Addr a, UInt size, Shadow *out) {
    const UChar *bits = shadow_bits(a);
    Bytes16 low = size >= 16 ? *(const Bytes16 *)bits : (Bytes16){quick_load(bits, size), 0};
    Bytes16 high = size == 32 ? ((const Bytes16 *)bits)[1] : (Bytes16){0, 0};
    ((Bytes16 *)&out->undefined)[0] = low;
    ((Bytes16 *)&out->undefined)[1] = high;
    low |= high;
    if (size == VALUE_MAX_BYTES ? (low[0] | low[1]) == 0 : !quick_has_undefined(bits, size))
        return True;
    if (a % (size < SHADOW_SLOT_BYTES ? size : SHADOW_SLOT_BYTES) != 0)
        return False;
    UInt n_slots = (size + SHADOW_SLOT_BYTES - 1) / SHADOW_SLOT_BYTES;
    ULong wanted = size < SHADOW_SLOT_BYTES ? quick_flags_of(a, size) : ALL_STORED >> (64 - 8 * n_slots);
    ULong flags = quick_load(shadow_flags(a), n_slots) & wanted;
    if (flags == wanted || (size >= SHADOW_SLOT_BYTES && flags != 0 && quick_has_stored_origins(bits, flags, n_slots)))
        return quick_read_stored(a, size, out);
    if (flags != 0 || (quick_load(shadow_flags(a), n_slots) & ALL_STAMPED) || site->fresh.is_frame ||
        !quick_is_inside(site, site->fresh.span, a, size))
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
    UInt byte = a % SHADOW_SLOT_BYTES;
    UInt own = quick_flags_of(a, size);
    UInt others = *shadow_flags(a) & nonzero_bytes(*(const UInt *)shadow_bits(a - byte)) & ~own;
    Origin slot = origin;
    if (origin_grain(origin) != GRAIN_EXACT && (size == 1 || origin_grain(origin) != GRAIN_BYTES))
        slot = origin_with_grain(origin, size == 1 ? GRAIN_BYTES : GRAIN_HALVES);
    slot = origin_moved(slot, -8L * byte);
    if (others != 0 && *shadow_origin_slot(a) != slot.raw) {
        slot.raw = *shadow_origin_slot(a);
        if (!origin_is_strided(slot) || strided_byte(slot, byte).raw != origin_of_byte(origin, 0).raw ||
            (size == 2 && strided_byte(slot, byte + 1).raw != origin_of_byte(origin, 1).raw))
            return False;
    }
    *shadow_origin_slot(a) = slot.raw;
    *shadow_flags(a) = others | own;
    return True;
}

/* In its upper half: how those of four slots' origins differ from `origin`, where a slot has an undefined bit. */
QUICK ULong quick_upper_differences(const Shadow *in, UInt slot, ULong origin) {
    typedef UInt Words __attribute__((vector_size(16), aligned(4)));
    _Static_assert(ORIGIN_NODE_SHIFT >= 32, "the node is in the upper half");
    Words low = *(const Words *)&in->origin[slot];
    Words high = *(const Words *)&in->origin[slot + 2];
    Words upper = (Words){low[1], low[3], high[1], high[3]} ^ (UInt)(origin >> 32);
    Bytes16 pairs = (Bytes16)(upper & (Words)(*(const Words *)&in->undefined.u32[slot] != 0));
    ULong both = pairs[0] | pairs[1];
    return both | both << 32;
}

/* Finds the first slot with an undefined bit, which must exist. Returns False unless all such slots have its node. */
QUICK Bool quick_has_one_node(const Shadow *in, UInt size, UInt *first) {
    *first = 0;
    if (size <= SHADOW_SLOT_BYTES)
        return True;
    while (UNLIKELY(in->undefined.u32[*first] == 0))
        ++*first;
    ULong origin = in->origin[*first].raw;
    ULong differences = 0;
    if (size == VALUE_MAX_BYTES) {
        const Bytes16 *pairs = (const Bytes16 *)in->origin;
        Bytes16 all = (pairs[0] ^ origin) | (pairs[1] ^ origin) | (pairs[2] ^ origin) | (pairs[3] ^ origin);
        if ((all[0] | all[1]) >> ORIGIN_NODE_SHIFT == 0)
            return True;
        differences = quick_upper_differences(in, 0, origin) | quick_upper_differences(in, 4, origin);
    } else {
#pragma GCC unroll 4
        for (UInt slot = 1; 4 * slot < size; slot++)
            differences |= (in->origin[slot].raw ^ origin) & -(ULong)(in->undefined.u32[slot] != 0);
    }
    return differences >> ORIGIN_NODE_SHIFT == 0;
}

/* Whether the site is ready for this write, and it starts on a slot or lies within one. */
QUICK Bool quick_is_aimed(const Site *site, Addr a, UInt size) {
    return quick_is_inside(site, site->target, a, size) &&
           a % (size < SHADOW_SLOT_BYTES ? size : SHADOW_SLOT_BYTES) == 0 && shadow_chunk_has_origins(a) &&
           (size <= SHADOW_SLOT_BYTES || shadow_chunk_has_origins(a + size - 1));
}

/* The bits that change in an origin of this node when it is stored at `a`, unless that has to be looked up. */
QUICK Bool quick_change(const Site *site, UInt node, Addr a, ULong *change) {
    const RecentCopy *recent = node_recent_copy(node, site->copy_key);
    ULong if_copy = -(ULong)site_write_is_copy(site, a, node);
    *change = (ULong)(recent->to ^ node) << ORIGIN_NODE_SHIFT & if_copy;
    return ((recent->key ^ site->copy_key ^ node) & if_copy) == 0;
}

QUICK Bool quick_write_changed(Addr a, UInt size, const Shadow *in, ULong change) {
    if (size < SHADOW_SLOT_BYTES && !quick_write_part(a, size, (Origin){in->origin[0].raw ^ change}))
        return False;
    if (size == SHADOW_SLOT_BYTES)
        *shadow_origin_slot(a) = in->origin[0].raw ^ change;
#pragma GCC unroll 4
    for (UInt pair = 0; pair < size / 8; pair++)
        ((Bytes16 *)shadow_origin_slot(a))[pair] = ((const Bytes16 *)in->origin)[pair] ^ change;
    __builtin_memset(shadow_flags(a), SHADOW_FLAG_STORED, size / SHADOW_SLOT_BYTES);
    __builtin_memcpy(shadow_bits(a), &in->undefined, size);
    return True;
}

/* For a value that has an undefined bit. It takes the commonest case: one node, from another object. */
QUICK Bool quick_write(const Site *site, Addr a, UInt size, const Shadow *in) {
    UInt first;
    ULong change;
    if (UNLIKELY(!quick_is_aimed(site, a, size) || !quick_has_one_node(in, size, &first)))
        return False;
    Origin origin = in->origin[first];
    if (UNLIKELY(origin_is_mixed(origin) || site_home(origin, a + 4 * first) != NULL ||
                 !quick_change(site, origin_node(origin), a + 4 * first, &change)))
        return False;
    return quick_write_changed(a, size, in, change);
}

/* Whether every slot was computed from the array that it goes back into, as when a tensor is updated in place. */
QUICK Bool quick_stays_in_array(const Site *site, Origin origin, Addr a, UInt size, const Shadow *in) {
    const Fresh *home = site_recent_read(origin);
    if (home == NULL || home->is_frame || !quick_is_inside(site, home->span, a, size) ||
        site_write_target(site, origin, a) != TARGET_SAME_OBJECT)
        return False;
    Bool any_exact = False;
#pragma GCC unroll 8
    for (UInt slot = 0; 4 * slot < size; slot++)
        any_exact |= origin_grain(in->origin[slot]) == GRAIN_EXACT && in->undefined.u32[slot] != 0;
    return !any_exact;
}

QUICK Bool quick_write_slot(const Site *site, Addr a, Origin origin) {
    Bool is_mixed = origin_is_mixed(origin);
    UInt node = is_mixed ? strided_node(origin) : origin_node(origin);
    ULong change;
    if (origin_node(origin) == ORIGIN_NODE_RECORD || site_home(origin_with_node(origin, node), a) != NULL ||
        !quick_change(site, node, a, &change) ||
        (is_mixed && (node ^ change >> ORIGIN_NODE_SHIFT) >= STRIDED_NODE_LIMIT))
        return False;
    *shadow_origin_slot(a) = origin.raw ^ change;
    *shadow_flags(a) = SHADOW_FLAG_STORED;
    return True;
}

/* For what quick_write has refused. Where it fails too, it may have written some origins, as site_write would. */
QUICK Bool quick_write_further(const Site *site, Addr a, UInt size, const Shadow *in) {
    UInt first;
    if (!quick_is_aimed(site, a, size))
        return False;
    if (quick_has_one_node(in, size, &first) && !origin_is_mixed(in->origin[first]))
        return quick_stays_in_array(site, in->origin[first], a, size, in) && quick_write_changed(a, size, in, 0);
    if (size < SHADOW_SLOT_BYTES)
        return False;
    for (UInt slot = 0; 4 * slot < size; slot++)
        if (in->undefined.u32[slot] != 0 && !quick_write_slot(site, a + 4 * slot, in->origin[slot]))
            return False;
    __builtin_memcpy(shadow_bits(a), &in->undefined, size);
    return True;
}

#endif
