#include "instrument/defined_ranges.h"

enum { MOST_RANGES = 64 };

typedef struct {
    IRTemp base;
    Long start, end;
} DefinedRange;

/* No two of one base overlap or touch. */
static DefinedRange ranges[MOST_RANGES];
static UInt n_ranges;

void defined_ranges_clear(void) {
    n_ranges = 0;
}

void defined_ranges_remove(Sum start, UInt bytes) {
    for (UInt i = n_ranges; i-- > 0;) {
        DefinedRange *range = &ranges[i];
        if (range->base == start.base && range->start < start.offset + bytes && start.offset < range->end)
            range->start = start.offset + bytes;
        if (range->base != start.base || range->start >= range->end)
            *range = ranges[--n_ranges];
    }
}

void defined_ranges_add(Sum start, UInt bytes) {
    DefinedRange added = {start.base, start.offset, start.offset + bytes};
    for (UInt i = n_ranges; i-- > 0;) {
        if (ranges[i].base != added.base || ranges[i].start > added.end || ranges[i].end < added.start)
            continue;
        added.start = ranges[i].start < added.start ? ranges[i].start : added.start;
        added.end = ranges[i].end > added.end ? ranges[i].end : added.end;
        ranges[i] = ranges[--n_ranges];
    }
    if (n_ranges < MOST_RANGES)
        ranges[n_ranges++] = added;
}

Bool defined_ranges_cover(Sum start, UInt bytes) {
    for (UInt i = 0; i < n_ranges; i++)
        if (ranges[i].base == start.base && ranges[i].start <= start.offset && start.offset + bytes <= ranges[i].end)
            return True;
    return False;
}
