/* Writes the shadow of memory, and decides which stores add a copy to the history. One that puts a value back into
   the object that it was read from does not. */
#include "pub_tool_basics.h"
#include "pub_tool_libcbase.h"

#include "base/bytes.h"
#include "origin/node.h"
#include "origin/site.h"
#include "shadow/shadow.h"

/* In a frame, a value that moves further than this has gone to another variable. */
enum { VARIABLE_BITS = 32 };

typedef enum {
    TARGET_ELSEWHERE,
    TARGET_SAME_OBJECT,
    TARGET_OWN, /* where it was read, and unchanged: that memory can stay fresh */
} WriteTarget;

static inline WriteTarget target_of(const Site *site, Origin origin, Addr a) {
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

static void aim(Site *site, Addr a) {
    const Object *region = region_around(a, &site->target);
    site->into = region != NULL ? region->tag : NULL;
    site->from = site->to = ORIGIN_NODE_UNKNOWN;
}

/* Lets quick_write repeat this write's decision. The cached range stays within one chunk of shadow, and leaves out
   each address where the decision might differ because the value was read from there. */
static void fill_write_cache(Site *site, Origin origin, Origin result, Addr a, WriteTarget target, Bool updates) {
    Addr chunk = VG_ROUNDDN(a, SHADOW_CHUNK_BYTES);
    Span span = span_overlap(site->target, (Span){chunk, chunk + SHADOW_CHUNK_BYTES});
    const Fresh *home = site_recent_read(origin);
    if (home != NULL && !span_holds(home->span, a))
        span = span_overlap(span, a < home->span.start ? (Span){0, home->span.start} : (Span){home->span.end, ~0UL});
    else if (home != NULL && target == TARGET_SAME_OBJECT && !home->is_frame && origin_grain(origin) != GRAIN_EXACT)
        span = span_overlap(span, home->span);
    else if (home != NULL)
        return;
    if (origin_node(origin) == ORIGIN_NODE_UNKNOWN)
        return;
    shadow_note_origin(a);
    site->write_cache = (WriteCache){span, origin, origin.raw ^ result.raw, updates};
}

/* The origin, which is not mixed, as it is once stored at `a`. */
static inline Origin stored(Site *site, ThreadId tid, Origin origin, Addr a, WriteTarget target) {
    UInt node = origin_node(origin);
    Bool updates = site_slot_holds_node(a, node);
    Origin result = origin;
    if (UNLIKELY(!span_holds(site->target, a)))
        aim(site, a);
    if (target == TARGET_ELSEWHERE && !site->is_quiet && (!updates || site->is_hand_over)) {
        if (UNLIKELY(node != site->from)) {
            site->from = node;
            site->to = node_copy(node, &(Copy){site_history_trace(site, tid), site->into});
        }
        result = origin_with_node(origin, site->to);
    }
    if (site->writes++ != 0)
        fill_write_cache(site, origin, result, a, target, updates);
    return result;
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
            WriteTarget target = target_of(site, origin, a);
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

static inline void write_slot(Site *site, ThreadId tid, Addr a, Origin origin) {
    WriteTarget target = target_of(site, origin, a);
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
            target_of(site, origin, a + 4 * first) != TARGET_ELSEWHERE)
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

void site_write(Site *site, ThreadId tid, Addr a, UInt size, const Shadow *in) {
    site_refresh(site);
    if ((a | size) % SHADOW_SLOT_BYTES == 0) {
        if (size == 32   ? write_alike(site, tid, a, 32, in)
            : size == 16 ? write_alike(site, tid, a, 16, in)
                         : size == 8 && write_alike(site, tid, a, 8, in))
            return;
        for (UInt slot = 0; 4 * slot < size; slot++) {
            Addr at = a + 4 * slot;
            if (in->undefined.u32[slot] != 0 && origin_is_mixed(in->origin[slot]))
                write_bytewise(site, tid, at, at + 4, a, in);
            else if (in->undefined.u32[slot] != 0)
                write_slot(site, tid, at, in->origin[slot]);
            *(UInt *)shadow_bits(at) = in->undefined.u32[slot];
        }
        return;
    }
    for (Addr from = a, to; from < a + size; from = to) {
        to = VG_ROUNDDN(from, SHADOW_SLOT_BYTES) + SHADOW_SLOT_BYTES;
        to = to < a + size ? to : a + size;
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
