#include "rules/lanes.h"

/* Whether a mixed origin already says that each lane was computed from one place. */
static Bool is_mixed_by_lane(Origin mixed, UInt width) {
    for (UInt byte = 0; byte < 4; byte += width / 8) {
        Origin first = origin_mixed_byte(mixed, byte);
        if (origin_grain(first) != GRAIN_WHOLE || (width == 16 && origin_mixed_byte(mixed, byte + 1).raw != first.raw))
            return False;
    }
    return True;
}

static Origin blame_narrow_lanes(const Step *step, UInt slot, UInt width, UInt undefined, const UInt reach[2]) {
    for (UInt i = 0; i < 2; i++) {
        Origin origin = step->in[i]->origin[slot];
        if (reach[i] == SLOT_FULL && !origin_is_mixed(origin))
            return lanes_origin(origin, width);
        if (reach[i] == SLOT_FULL && is_mixed_by_lane(origin, width))
            return origin;
    }
    Origin bytes[4];
    for (UInt shift = 0; shift < SLOT_BITS; shift += width) {
        ULong lane = low_bits(width) << shift;
        if (undefined & lane)
            bytes[shift / 8] = bytes[(shift + width) / 8 - 1] =
                blame_either(step, slot * SLOT_BITS, reach[0] & lane, reach[1] & lane);
    }
    return origin_pack(bytes, undefined);
}

void lanes_blame(const Step *step, UInt index, UInt width, LaneTraits traits, const Outcome *outcome) {
    for (UInt half = 0; half < 2; half++) {
        UInt slot = 2 * index + half;
        UInt shift = SLOT_BITS * half;
        UInt undefined = outcome->undefined >> shift;
        UInt reach[2] = {outcome->reach[0] >> shift, outcome->reach[1] >> shift};
        if (!undefined)
            continue;
        Origin *origin = &step->out->origin[slot];
        if (width < SLOT_BITS)
            *origin = blame_narrow_lanes(step, slot, width, undefined, reach);
        else if (width == SLOT_BITS || ((traits & LANES_CARRY) && (reach[0] | reach[1])))
            *origin = blame_either(step, slot * SLOT_BITS, reach[0], reach[1]);
        else
            *origin = blame_either(step, 64 * index, outcome->reach[0], outcome->reach[1]);
    }
}
