/* Each bug happens only in the last round, when its loop has long been one hot path through the calls in it. */
#include <stdlib.h>
#include <string.h>

#define STEP static __attribute__((noinline))

enum { ROUNDS = 300 };

static volatile int last = ROUNDS - 1;
static volatile long sink;
static void *volatile kept;

STEP void put(volatile long *place) {
    *place = 1;
}

STEP long get(const volatile long *place) {
    return *place;
}

STEP void use_around_free(int round) {
    long *mine = malloc(sizeof *mine), *other = malloc(sizeof *other);
    long *pair[] = {other, mine};
    put(mine);
    sink = get(mine);
    free(pair[round == last]);
    put(mine);        // USE write_freed
    sink = get(mine); // USE read_freed
    free(pair[round != last]);
}

STEP void use_a_shorter_block(int round) {
    long *cells = malloc((4 - (round == last)) * sizeof *cells);
    memset(cells, 0, 3 * sizeof *cells);
    put(&cells[2]);
    put(&cells[3]); // USE write_past
    free(cells);
}

STEP void lose_a_block(int round) {
    kept = malloc(24); // USE lost
    void *pair[] = {kept, NULL};
    free(pair[round == last]);
    kept = NULL;
}

STEP void read_through_null(int round) {
    static long value;
    long *pair[] = {&value, NULL};
    sink = get(pair[round == last]); // USE null
}

int main(void) {
    for (int round = 0; round < ROUNDS; round++) {
        use_around_free(round);
        use_a_shorter_block(round);
        lose_a_block(round);
    }
    for (int round = 0; round < ROUNDS; round++)
        read_through_null(round);
    return 0;
}
