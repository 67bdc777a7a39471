/* Runs under a tool: compares its shadow with the oracle's cases, which are on the standard input. Prints for each
   instruction how many bits vary, are wrongly called defined, and are needlessly called undefined.
   With an argument, it also has a byte of each result reported, and counts how often that blames garbage
   which does not reach it. With the argument "shadows", it only writes the shadow of each result. */
#include "hardware.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

typedef struct {
    long varying, missed, needless, traced, misblamed;
} Counts;

/* The test suppresses the findings that come from here. */
static __attribute__((noinline)) void spoil_guilty(uint32_t *garbage) {
    VALGRIND_MAKE_MEM_UNDEFINED(garbage, sizeof(State));
}

static __attribute__((noinline)) uint32_t *allocate_guilty(void) {
    uint32_t *volatile block = malloc(sizeof(State));
    return block;
}

/* Garbage that does not reach the traced byte comes from a block of its own. */
static State operands_of(const Case *c) {
    static uint32_t *guilty, *innocent;
    if (!guilty) {
        guilty = allocate_guilty();
        innocent = malloc(sizeof(State));
    }
    State known;
    for (int s = 0; s < N_SLOTS; s++) {
        guilty[s] = innocent[s] = c->value.slot[s];
        known.slot[s] = c->value.slot[s] & ~c->undefined.slot[s];
    }
    spoil_guilty(guilty);
    VALGRIND_MAKE_MEM_UNDEFINED(innocent, sizeof(State));
    for (int s = 0; s < N_SLOTS; s++)
        known.slot[s] |= (c->innocent >> s & 1 ? innocent : guilty)[s] & c->undefined.slot[s];
    return known;
}

static void print_state(const char *name, const State *state) {
    fprintf(stderr, "%10s", name);
    for (int i = 0; i < N_WORDS; i++)
        fprintf(stderr, " %lx", state->word[i]);
    fputc('\n', stderr);
}

static State shadow_of(const Case *c, State *result) {
    State shadow;
    if (VALGRIND_GET_VBITS(result, &shadow, sizeof shadow) != 1)
        exit(2);
    shadow.flags &= instructions[c->instruction].flags;
    return shadow;
}

static void count(const Case *c, State *result, Counts *counts) {
    State shadow = shadow_of(c, result);
    long missed_before = counts->missed;
    for (int i = 0; i < N_WORDS; i++) {
        counts->varying += __builtin_popcountll(c->varies.word[i]);
        counts->missed += __builtin_popcountll(c->varies.word[i] & ~shadow.word[i]);
        counts->needless += __builtin_popcountll(shadow.word[i] & ~c->varies.word[i]);
    }
    if (counts->missed && !missed_before) {
        fprintf(stderr, "instruction %u:\n", c->instruction);
        print_state("value", &c->value);
        print_state("undefined", &c->undefined);
        print_state("varies", &c->varies);
        print_state("shadow", &shadow);
    }
}

static void trace(const Case *c, State *result, Counts *counts) {
    unsigned errors = VALGRIND_COUNT_ERRORS;
    counts->traced += VALGRIND_CHECK_MEM_IS_DEFINED(&result->byte[c->traced_byte], 1) != 0;
    if (VALGRIND_COUNT_ERRORS != errors && !counts->misblamed++) {
        fprintf(stderr, "instruction %u: byte %d, innocent %lx\n", c->instruction, c->traced_byte, c->innocent);
        print_state("value", &c->value);
        print_state("undefined", &c->undefined);
    }
}

int main(int argc, char **argv) {
    int only_shadows = argc > 1 && strcmp(argv[1], "shadows") == 0;
    Counts *counts = calloc(n_instructions, sizeof *counts);
    Case c;
    while (fread(&c, sizeof c, 1, stdin)) {
        State state = operands_of(&c);
        instructions[c.instruction].run(&state);
        state.flags &= instructions[c.instruction].flags;
        if (only_shadows) {
            State shadow = shadow_of(&c, &state);
            fwrite(&shadow, sizeof shadow, 1, stdout);
            continue;
        }
        count(&c, &state, &counts[c.instruction]);
        if (argc > 1 && c.traced_byte >= 0)
            trace(&c, &state, &counts[c.instruction]);
    }
    for (const Counts *n = counts; n < counts + n_instructions && !only_shadows; n++)
        printf("%ld %ld %ld %ld %ld\n", n->varying, n->missed, n->needless, n->traced, n->misblamed);
    return 0;
}
