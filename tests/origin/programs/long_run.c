/* Makes origins without end, and keeps only a few alive. The second argument is how many to make.
   Prints the process's peak memory in KiB, which under Valgrind includes the tool's. */
#include "scenarios.h"

enum { KEPT = 1024 };
static volatile long ring[KEPT], sink;

static void print_peak(void) {
    char line[256];
    for (FILE *status = fopen("/proc/self/status", "r"); fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            printf("%ld\n", atol(line + 6));
}

/* A value from the very start must still know its origin at the end. */
static void repeat(void (*step)(long)) {
    long *first = malloc(64); // ORIGIN
    volatile long *kept = calloc(1, sizeof *kept);
    *kept = first[5];
    free(first);
    for (long i = 0, count = atol(arguments[2]); i < count; i++)
        step(i);
    print_peak();
    if (*kept == 12345) // USE
        sink++;
}

static void store(long i) {
    static volatile long *blocks[8];
    if (!blocks[i % 8])
        blocks[i % 8] = malloc(KEPT * sizeof(long));
    if (blocks[(i + 3) % 8])
        blocks[i % 8][i * 7 % KEPT] = blocks[(i + 3) % 8][i % KEPT] + 1;
}

static void allocate(long i) {
    volatile long *block = malloc(16 + i % 8 * 16);
    ring[i % KEPT] = block[1];
    free((void *)block);
}

static void call(long i) {
    volatile long local[4];
    ring[i % KEPT] = local[i % 4];
}

static void stores(void) {
    repeat(store);
}

static void allocations(void) {
    repeat(allocate);
}

static void frames(void) {
    repeat(call);
}

/* Here everything stays alive, so memory must grow, but only in proportion. */
static void keep(long i) {
    volatile long *block = malloc(32);
    block[0] = block[1];
}

static void live_blocks(void) {
    repeat(keep);
}

SCENARIOS(SCENARIO(stores), SCENARIO(allocations), SCENARIO(frames), SCENARIO(live_blocks))
