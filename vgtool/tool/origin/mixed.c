#include "origin/mixed.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_mallocfree.h"

#include "origin/collect.h"
#include "origin/node.h"
#include "origin/strided.h"
#include "vgcore/translate.h"

enum { RECORDS_BETWEEN_CHECKS = 1 << 12 };

typedef struct {
    Origin bytes[4];
} MixedRecord;

typedef enum { RECORD_FREE, RECORD_USED, RECORD_MARKED } RecordState;

static MixedRecord *records;
static UChar *states;
static SizeT capacity;
static SizeT n_touched; /* the states from here on mean nothing yet */
static SizeT next_free; /* no record below it is free */
static SizeT n_used;

static MixedRecord *record_of(Origin mixed) {
    return &records[mixed.raw & ORIGIN_POSITION_MASK];
}

Origin origin_mixed_byte(Origin mixed, UInt byte) {
    return origin_is_strided(mixed) ? strided_byte(mixed, byte) : record_of(mixed)->bytes[byte];
}

void mixed_unpack(Origin mixed, Origin bytes[4]) {
    if (!origin_is_strided(mixed))
        *(MixedRecord *)bytes = *record_of(mixed);
    else
        for (UInt i = 0; i < 4; i++)
            bytes[i] = strided_byte(mixed, i);
}

static Origin add_record(const Origin bytes[4], UInt undefined) {
    while (next_free < n_touched && states[next_free] != RECORD_FREE)
        next_free++;
    if (next_free == capacity) {
        capacity = capacity * 2 + 1024;
        records = VG_(realloc)("undefgrind.mixed", records, capacity * sizeof *records);
        states = VG_(realloc)("undefgrind.mixed", states, capacity);
    }
    n_touched += next_free == n_touched;
    if (++n_used % RECORDS_BETWEEN_CHECKS == 0)
        origins_hurry_if_due();
    states[next_free] = RECORD_USED;
    for (UInt i = 0; i < 4; i++)
        records[next_free].bytes[i] = undefined >> 8 * i & 0xFF ? bytes[i] : ORIGIN_UNKNOWN;
    return origin_with_node(origin_with_grain((Origin){next_free++}, GRAIN_BYTES), ORIGIN_NODE_RECORD);
}

static Origin mix(const Origin bytes[4], UInt undefined) {
    Origin strided;
    return translate_makes_fast_code && strided_pack(bytes, undefined, &strided) ? strided
                                                                                 : add_record(bytes, undefined);
}

Origin origin_pack(const Origin bytes[4], UInt undefined) {
    if (undefined == 0)
        return ORIGIN_UNKNOWN;
    UInt first = __builtin_ctz(undefined) / 8;
    Origin slot = bytes[first];
    /* What keeps the bytes from being all alike, from rising byte by byte, and from rising half by half. */
    ULong not_whole = 0;
    ULong not_bytes = 0;
    ULong not_halves = 0;
    for (UInt i = first + 1; i < 4; i++) {
        if (!(undefined >> 8 * i & 0xFF))
            continue;
        ULong distance = bytes[i].raw - slot.raw;
        not_whole |= distance;
        not_bytes |= distance - 8UL * (i - first);
        not_halves |= distance - 8UL * ((i & 2) - (first & 2));
    }
    if (origin_grain(slot) == GRAIN_EXACT)
        return not_bytes == 0 ? origin_moved(slot, -8L * first) : mix(bytes, undefined);
    if (not_whole == 0)
        return slot;
    if (not_bytes == 0 && origin_node(slot) != ORIGIN_NODE_UNKNOWN)
        return origin_with_grain(origin_moved(slot, -8L * first), GRAIN_BYTES);
    if (not_halves == 0 && origin_node(slot) != ORIGIN_NODE_UNKNOWN)
        return origin_with_grain(origin_moved(slot, -8L * (first & 2)), GRAIN_HALVES);
    return mix(bytes, undefined);
}

SizeT mixed_in_use(void) {
    return n_used;
}

void mixed_mark(Origin mixed) {
    tl_assert(origin_is_mixed(mixed));
    if (origin_is_strided(mixed)) {
        node_mark(strided_node(mixed));
        return;
    }
    states[mixed.raw & ORIGIN_POSITION_MASK] = RECORD_MARKED;
    for (UInt i = 0; i < 4; i++)
        node_mark(origin_node(record_of(mixed)->bytes[i]));
}

void mixed_sweep(void) {
    n_used = next_free = 0;
    for (SizeT i = 0; i < n_touched; i++) {
        n_used += states[i] == RECORD_MARKED;
        states[i] = states[i] == RECORD_MARKED ? RECORD_USED : RECORD_FREE;
    }
}
