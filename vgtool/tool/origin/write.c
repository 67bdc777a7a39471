/* Writes the shadow of memory, and decides which stores add a copy to the history. One that puts a value back into
   the object that it was read from does not. */
#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "origin/mixed.h"
#include "origin/node.h"
#include "origin/site.h"
#include "shadow/shadow.h"

static void aim(Site *site, Addr a) {
    const Object *region = region_around(a, &site->target);
    site->into = region != NULL ? region->tag : NULL;
    site->copy_key = 0;
}

/* A tag's address may be another's in a later epoch. */
static void find_copy_key(Site *site, ThreadId tid) {
    site->copy_key = site_history_trace(site, tid)->hash;
    if (site->into != NULL)
        site->copy_key = hash_add(hash_add(site->copy_key, (UWord)site->into), site_epoch);
}

/* The origin, which is not mixed, as it is once stored at `a`. */
static inline Origin stored(Site *site, ThreadId tid, Origin origin, Addr a, WriteTarget target) {
    UInt node = origin_node(origin);
    if (UNLIKELY(!span_holds(site->target, a)))
        aim(site, a);
    if (target != TARGET_ELSEWHERE || !site_write_is_copy(site, a, node))
        return origin;
    if (site->copy_key == 0)
        find_copy_key(site, tid);
    const RecentCopy *recent = node_recent_copy(node, site->copy_key);
    if (LIKELY(recent->key == (site->copy_key ^ node)))
        return origin_with_node(origin, recent->to);
    return origin_with_node(origin, node_copy(node, &(Copy){site->trace, site->into}, site->copy_key));
}

static inline void set_slot(Addr a, Origin origin, UInt flags) {
    shadow_note_origin(a);
    *shadow_origin_slot(a) = origin.raw;
    *shadow_flags(a) = flags;
}

static inline void leave_fresh(Addr a, UInt bytes) {
    if (*shadow_flags(a) & bytes)
        *shadow_flags(a) &= ~bytes;
}

/* Writes bytes [from, to) of one slot from `in`, whose first byte goes to `start`. */
static void write_bytewise(Site *site, ThreadId tid, Addr from, Addr to, Addr start, const Shadow *in) {
    Addr slot = VG_ROUNDDN(from, SHADOW_SLOT_BYTES);
    UInt flags = *shadow_flags(slot) & nonzero_bytes(*(const UInt *)shadow_bits(slot));
    UInt with_origins = 0;
    Origin bytes[4];
    for (Addr a = slot; a < slot + SHADOW_SLOT_BYTES; a++) {
        UInt i = a - slot;
        if (a < from || a >= to) {
            if (!(flags >> i & 1))
                continue;
            bytes[i] = origin_of_byte((Origin){*shadow_origin_slot(slot)}, i);
        } else {
            if (in->undefined.u8[a - start] == 0)
                continue;
            Origin origin = origin_of_byte(in->origin[(a - start) / 4], (a - start) % 4);
            WriteTarget target = site_write_target(site, origin, a);
            if (target == TARGET_OWN)
                continue;
            bytes[i] = stored(site, tid, origin, a, target);
        }
        with_origins |= 0xFFU << 8 * i;
    }
    if (with_origins != 0)
        set_slot(slot, origin_pack(bytes, with_origins), nonzero_bytes(with_origins));
    else
        leave_fresh(slot, SHADOW_FLAG_STORED);
}

/* Writes a whole slot whose bytes all come from elsewhere. Returns False for any other. */
static Bool write_mixed_slot(Site *site, ThreadId tid, Addr a, Origin mixed, UInt undefined) {
    Origin bytes[4];
    mixed_unpack(mixed, bytes);
    UInt node = ORIGIN_NODE_RECORD;
    ULong change = 0;
    ULong changes = 0;
    for (UInt rest = nonzero_bytes(undefined); rest != 0; rest &= rest - 1) {
        UInt i = __builtin_ctz(rest);
        if (origin_node(bytes[i]) != node || !span_holds(site->target, a + i)) {
            if (site_home(bytes[i], a) != NULL)
                return False;
            node = origin_node(bytes[i]);
            change = stored(site, tid, bytes[i], a + i, TARGET_ELSEWHERE).raw ^ bytes[i].raw;
        }
        bytes[i].raw ^= change;
        changes |= change;
    }
    set_slot(a, changes != 0 ? origin_pack(bytes, undefined) : mixed, SHADOW_FLAG_STORED);
    return True;
}

static inline void write_slot(Site *site, ThreadId tid, Addr a, Origin origin) {
    WriteTarget target = site_write_target(site, origin, a);
    if (target == TARGET_OWN)
        leave_fresh(a, SHADOW_FLAG_STORED);
    else
        set_slot(a, stored(site, tid, origin, a, target), SHADOW_FLAG_STORED);
}

/* Writes whole slots whose origins all have one node, and come from elsewhere. Returns False for any others. */
static inline __attribute__((always_inline)) Bool write_alike(Site *site, ThreadId tid, Addr a, UInt size,
                                                              const Shadow *in) {
    UInt first = 0;
    while (4 * first < size && in->undefined.u32[first] == 0)
        first++;
    if (4 * first < size) {
        Origin origin = in->origin[first];
        ULong differences = 0;
#pragma GCC unroll 8
        for (UInt slot = 1; 4 * slot < size; slot++)
            differences |= in->undefined.u32[slot] != 0 ? in->origin[slot].raw ^ origin.raw : 0;
        if (differences >> ORIGIN_NODE_SHIFT != 0 || origin_is_mixed(origin) ||
            site_write_target(site, origin, a + 4 * first) != TARGET_ELSEWHERE)
            return False;
        ULong change = stored(site, tid, origin, a + 4 * first, TARGET_ELSEWHERE).raw ^ origin.raw;
        shadow_note_origin(a);
        shadow_note_origin(a + size - 1);
#pragma GCC unroll 4
        for (UInt pair = 0; 8 * pair < size; pair++)
            ((Bytes16 *)shadow_origin_slot(a))[pair] = ((const Bytes16 *)in->origin)[pair] ^ change;
        __builtin_memset(shadow_flags(a), SHADOW_FLAG_STORED, size / SHADOW_SLOT_BYTES);
    }
    __builtin_memcpy(shadow_bits(a), &in->undefined, size);
    return True;
}

/* Writes the whole slot at `a` from the bytes of `in` that start at `offset`, which is not a slot's start. Returns
   False unless they are one stretch of a source, and come from elsewhere. */
static Bool write_shifted_slot(Site *site, ThreadId tid, Addr a, const Shadow *in, UInt offset) {
    UInt undefined = *(const Bytes4 *)(in->undefined.u8 + offset);
    Origin origin;
    if (undefined != 0) {
        if (!origin_across_slots(in->origin + offset / 4, offset % 4, undefined, &origin) ||
            site_home(origin, a) != NULL)
            return False;
        set_slot(a, stored(site, tid, origin, a, TARGET_ELSEWHERE), SHADOW_FLAG_STORED);
    }
    *(UInt *)shadow_bits(a) = undefined;
    return True;
}

void site_write(Site *site, ThreadId tid, Addr a, UInt size, const Shadow *in) {
    site_refresh(site);
    if ((a | size) % SHADOW_SLOT_BYTES == 0) {
        if (size == 32   ? write_alike(site, tid, a, 32, in)
            : size == 16 ? write_alike(site, tid, a, 16, in)
                         : size == 8 && write_alike(site, tid, a, 8, in))
            return;
        for (UInt slot = 0; 4 * slot < size; slot++) {
            Addr at = a + 4 * slot;
            UInt undefined = in->undefined.u32[slot];
            if (undefined != 0 && !origin_is_mixed(in->origin[slot]))
                write_slot(site, tid, at, in->origin[slot]);
            else if (undefined != 0 && !write_mixed_slot(site, tid, at, in->origin[slot], undefined))
                write_bytewise(site, tid, at, at + 4, a, in);
            *(UInt *)shadow_bits(at) = undefined;
        }
        return;
    }
    for (Addr from = a, to; from < a + size; from = to) {
        to = VG_ROUNDDN(from, SHADOW_SLOT_BYTES) + SHADOW_SLOT_BYTES;
        to = to < a + size ? to : a + size;
        if (to - from == SHADOW_SLOT_BYTES && (from - a) % SHADOW_SLOT_BYTES != 0 &&
            write_shifted_slot(site, tid, from, in, from - a))
            continue;
        UInt any = 0;
        for (Addr at = from; at < to; at++)
            any |= in->undefined.u8[at - a];
        if (any != 0)
            write_bytewise(site, tid, from, to, a, in);
        bytes_move(shadow_bits(from), in->undefined.u8 + (from - a), to - from);
    }
}

void flow_write(ThreadId tid, Addr a, UInt size, const Shadow *in) {
    Site site = {0};
    site_write(&site, tid, a, size, in);
}
