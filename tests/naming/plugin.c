#include "expect.h"

struct reading { int sensor; int level; };

static APART void hand_over(int *out, const struct reading *reading) { *out = reading->level; }

int *from_heap(void) {
    struct reading *kept = malloc(sizeof *kept); // HEAP
    kept->sensor = 1;
    return &kept->level;
}

void from_stack(int *out) {
    struct reading local; // STACK
    escape(&local);
    hand_over(out, &local);
    escape(&local);
}
