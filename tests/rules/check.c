/* Runs under a tool: compares its shadow with the oracle's cases, which are on the standard input. Prints for each
   instruction how many bits vary, are wrongly called defined, and are needlessly called undefined.
   With an argument, it also has a byte of each result reported, whose origin must never be the innocent block. */
#include "hardware.h"

#include <stdio.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

typedef struct {
    long varying, missed, needless;
} Counts;

static void print_state(const char *name, const State *state) {
    fprintf(stderr, "%10s", name);
    for (int i = 0; i < N_WORDS; i++)
        fprintf(stderr, " %lx", state->word[i]);
    fputc('\n', stderr);
}

static void count(const Case *c, State *result, Counts *counts) {
    State shadow;
    if (VALGRIND_GET_VBITS(result, &shadow, sizeof shadow) != 1)
        exit(2);
    shadow.flags &= instructions[c->instruction].flags;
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

int main(int argc, char **argv) {
    (void)argv;
    Counts *counts = calloc(n_instructions, sizeof *counts);
    /* The offset in a block tells the instruction. */
    uint32_t *guilty = malloc(n_instructions * sizeof(State));   // ORIGIN guilty
    uint32_t *innocent = malloc(n_instructions * sizeof(State)); // ORIGIN innocent
    Case c;
    while (fread(&c, sizeof c, 1, stdin)) {
        uint32_t *garbage[] = {guilty + c.instruction * N_SLOTS, innocent + c.instruction * N_SLOTS};
        for (int s = 0; s < N_SLOTS; s++)
            garbage[0][s] = garbage[1][s] = c.value.slot[s];
        VALGRIND_MAKE_MEM_UNDEFINED(garbage[0], sizeof(State)); // ORIGIN guilty
        VALGRIND_MAKE_MEM_UNDEFINED(garbage[1], sizeof(State)); // ORIGIN innocent
        State state;
        for (int s = 0; s < N_SLOTS; s++)
            c.value.slot[s] &= ~c.undefined.slot[s];
        for (int s = 0; s < N_SLOTS; s++)
            state.slot[s] = (garbage[c.innocent >> s & 1][s] & c.undefined.slot[s]) | c.value.slot[s];
        instructions[c.instruction].run(&state);
        state.flags &= instructions[c.instruction].flags;
        count(&c, &state, &counts[c.instruction]);
        if (argc > 1 && c.traced_byte >= 0)
            (void)VALGRIND_CHECK_MEM_IS_DEFINED(&state.byte[c.traced_byte], 1); // USE
    }
    for (uint32_t i = 0; i < n_instructions; i++)
        printf("%ld %ld %ld\n", counts[i].varying, counts[i].missed, counts[i].needless);
    return 0;
}
