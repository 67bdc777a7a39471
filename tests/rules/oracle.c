/* Runs natively: makes up cases, and finds what depends on their undefined bits by trying many fillings.
   Usage: oracle SEED CASES_PER_INSTRUCTION > cases */
#include "hardware.h"

#include <stdio.h>
#include <stdlib.h>

enum { FILLINGS = 192, FILLINGS_PER_SLOT = 48 };

static uint64_t seed;

static uint64_t random_word(void) {
    seed += 0x9e3779b97f4a7c15;
    __uint128_t product = (__uint128_t)seed * (seed ^ 0xd1b54a32d192ed03);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint64_t below(uint64_t limit) {
    return random_word() % limit;
}

/* Each lane of a random width is all ones or all zeros. */
static uint64_t random_lanes(void) {
    unsigned width = 8 << below(3);
    uint64_t lanes = 0;
    for (unsigned shift = 0; shift < 64; shift += width)
        lanes |= below(2) * ((1ULL << width) - 1) << shift;
    return lanes;
}

/* Where the same word of the previous operand is. */
static int neighbour(int word) {
    return word >= 16 ? 16 + (word - 15) % 3 : (word + 12) % 16;
}

static uint64_t random_value(uint64_t near) {
    uint64_t choices[] = {random_word(), random_word() & random_lanes(), random_word() >> below(64), 0, -below(3),
                          near,          near ^ 1ULL << below(64),       0x3ff000003f800000 ^ random_word() >> 14};
    return choices[below(8)];
}

static uint64_t random_undefined(void) {
    uint64_t choices[] = {~0ULL,          1ULL << below(64),  1ULL << below(8),
                          random_lanes(), ~0ULL << below(64), ~0ULL >> below(64),
                          random_lanes(), random_word() & random_word() & random_word()};
    return choices[below(8)];
}

static void make_operands(Case *c) {
    unsigned defined_share = 1 + below(3);
    for (int i = 0; i < N_WORDS; i++)
        c->value.word[i] = random_value(0);
    for (int i = 0; i < N_WORDS; i++) {
        c->value.word[i] = random_value(c->value.word[neighbour(i)]);
        c->undefined.word[i] = below(4) < defined_share ? 0 : random_undefined();
    }
    c->value.flags &= ARITHMETIC_FLAGS;
    c->undefined.flags &= ARITHMETIC_FLAGS;
}

/* Favours what random bits would seldom give: extremes, signed or not, and equality with another operand. */
static uint64_t random_filling(const State *state, int word) {
    static const uint64_t signs[] = {0, 0, 1ULL << 63, 0x8000000080000000, 0x8000800080008000, 0x8080808080808080};
    uint64_t kind = random_word();
    switch (kind % 8) {
    case 0 ... 3:
        return signs[kind / 8 % 6] ^ -(kind >> 63);
    case 4:
        return state->word[neighbour(word)];
    case 5:
        return state->word[neighbour(neighbour(word))];
    default:
        return random_word();
    }
}

static void refill(const Case *c, State *state, int word, uint64_t bits) {
    state->word[word] ^= (state->word[word] ^ random_filling(state, word)) & c->undefined.word[word] & bits;
}

static State filled(const Case *c) {
    State state = c->value;
    for (int i = 0; i < N_WORDS; i++)
        refill(c, &state, i, ~0ULL);
    return state;
}

static State result_of(const Case *c, State state) {
    instructions[c->instruction].run(&state);
    state.flags &= instructions[c->instruction].flags;
    return state;
}

static void add_difference(State *sum, const State *a, const State *b) {
    for (int i = 0; i < N_WORDS; i++)
        sum->word[i] |= a->word[i] ^ b->word[i];
}

/* Adds to reached[s] the bits of the result that change with slot s alone. */
static void explore(Case *c, State reached[N_SLOTS]) {
    State first = result_of(c, c->value);
    for (int i = 0; i < FILLINGS; i++) {
        State operands = filled(c);
        State result = result_of(c, operands);
        add_difference(&c->varies, &result, &first);
        for (int s = 0; s < N_SLOTS && i < FILLINGS_PER_SLOT; s++) {
            if (!c->undefined.slot[s])
                continue;
            State changed = operands;
            if (i % 2)
                changed.slot[s] ^= c->undefined.slot[s];
            else
                refill(c, &changed, s / 2, 0xffffffffULL << s % 2 * 32);
            changed = result_of(c, changed);
            add_difference(&reached[s], &changed, &result);
            add_difference(&c->varies, &changed, &first);
        }
    }
}

/* Takes a varying byte of the result that is more than the operand which lay in its place. */
static void choose_traced_byte(Case *c, const State reached[N_SLOTS]) {
    unsigned candidates = 0;
    c->traced_byte = -1;
    for (int slot = 0; slot < N_SLOTS; slot++) {
        if (!c->varies.slot[slot])
            continue;
        int byte = 4 * slot + __builtin_ctz(c->varies.slot[slot]) / 8;
        uint64_t guilty = 0;
        for (int s = 0; s < N_SLOTS; s++)
            guilty |= (uint64_t)(reached[s].byte[byte] != 0) << s;
        if ((guilty & ~(1ULL << slot)) && below(++candidates) == 0) {
            c->traced_byte = byte;
            c->innocent = ~guilty;
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    seed = strtoull(argv[1], NULL, 0);
    int n_cases = atoi(argv[2]);
    for (uint32_t instruction = 0; instruction < n_instructions; instruction++) {
        Case *cases = calloc(n_cases, sizeof *cases);
        State ever_reached[N_SLOTS] = {0};
        for (Case *c = cases; c < cases + n_cases; c++) {
            State reached[N_SLOTS] = {0};
            c->instruction = instruction;
            make_operands(c);
            explore(c, instructions[instruction].exact_origins ? reached : ever_reached);
            choose_traced_byte(c, reached);
        }
        for (Case *c = cases; c < cases + n_cases && !instructions[instruction].exact_origins; c++) {
            choose_traced_byte(c, ever_reached);
            /* A sample may miss the one half of a 64-bit number that matters seldom. */
            uint64_t whole_words = c->innocent & c->innocent >> 1 & 0x5555555555555555;
            c->innocent = whole_words * 3;
        }
        fwrite(cases, sizeof *cases, n_cases, stdout);
        free(cases);
    }
    return 0;
}
