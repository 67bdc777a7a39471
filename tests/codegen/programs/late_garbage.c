/* Undefined data that first turns up when the code is hot. */
#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

enum { RUNS = 20000 };

struct item {
    int weight;
    int (*price)(void);
};

static __attribute__((noinline)) int one(void) {
    return 1;
}

static __attribute__((noinline)) int weight_of(const struct item *item) {
    return item->weight;
}

static __attribute__((noinline)) void rare(void) {
    putchar('.');
}

static __attribute__((noinline)) int through_local(int writes) {
    int local[4]; // ORIGIN local
    int *volatile pointer = local;
    if (writes)
        pointer[2] = 1;
    return pointer[2];
}

int main(void) {
    struct item *items = malloc(RUNS * sizeof *items); // ORIGIN weight
    for (int i = 0; i < RUNS; i++) {
        if (i != RUNS - 5)
            items[i].weight = 1;
        items[i].price = one;
    }
    VALGRIND_MAKE_MEM_UNDEFINED(&items[RUNS - 3].price, sizeof items->price); // ORIGIN price
    int sum = 0;
    for (int i = 0; i < RUNS; i++)
        if (weight_of(&items[i]) == 77) // USE weight
            rare();
    for (int i = 0; i < RUNS; i++)
        sum += items[i].price(); // USE price
    for (int i = 0; i < RUNS; i++)
        if (through_local(i != RUNS - 2) == 77) // USE local
            rare();
    free(items);
    return sum != RUNS;
}
