#include "origin/strided.h"

/* Takes the pattern from the first and the last undefined byte, and tests it on all. */
static Bool pack_lanes(const Origin bytes[4], UInt undefined, Grain grain, Origin *strided) {
    UInt first = __builtin_ctz(undefined) / 8;
    UInt last = (31 - __builtin_clz(undefined)) / 8;
    UInt in_halves = grain == GRAIN_HALVES;
    UInt n_strides = (last >> in_halves) - (first >> in_halves);
    Bool is_exact = origin_grain(bytes[first]) == GRAIN_EXACT;
    ULong first_lane = bytes[first].raw - (is_exact ? 8 * (first & in_halves) : 0);
    ULong last_lane = bytes[last].raw - (is_exact ? 8 * (last & in_halves) : 0);
    ULong distance = n_strides == 3 ? (last_lane - first_lane) / 3 : (last_lane - first_lane) >> n_strides / 2;
    if (distance < 8 || distance > 64)
        return False;
    UInt field = ORIGIN_FIRST_MIXED | (31 - __builtin_clz(distance) - 3) << STRIDED_DISTANCE_SHIFT |
                 (is_exact ? STRIDED_EXACT : 0) | origin_node(bytes[first]);
    ULong position = (first_lane - (first >> in_halves) * distance) & ORIGIN_POSITION_MASK;
    *strided = origin_with_grain((Origin){(ULong)field << ORIGIN_NODE_SHIFT | position}, grain);
    for (UInt i = first; i <= last; i++)
        if ((undefined >> 8 * i & 0xFF) && strided_byte(*strided, i).raw != bytes[i].raw)
            return False;
    return True;
}

Bool strided_pack(const Origin bytes[4], UInt undefined, Origin *strided) {
    UInt node = origin_node(bytes[__builtin_ctz(undefined) / 8]);
    return node == origin_node(bytes[(31 - __builtin_clz(undefined)) / 8]) && node != ORIGIN_NODE_UNKNOWN &&
           node < STRIDED_NODE_LIMIT &&
           (pack_lanes(bytes, undefined, GRAIN_BYTES, strided) || pack_lanes(bytes, undefined, GRAIN_HALVES, strided));
}
