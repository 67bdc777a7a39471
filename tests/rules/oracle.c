/* Runs natively: makes up cases, and finds what depends on their undefined bits by trying many fillings.
   Usage: oracle SEED CASES_PER_INSTRUCTION > cases */
#include "hardware.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FILLINGS = 192, FILLINGS_PER_SLOT = 64, PROBES = 200 };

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
    uint64_t choices[] = {random_word(),
                          random_word() & random_lanes(),
                          random_word() >> below(64),
                          0,
                          -below(3),
                          near,
                          near ^ 1ULL << below(64),
                          0x3ff000003f800000 ^ random_word() >> 14};
    return choices[below(8)];
}

static uint64_t random_undefined(void) {
    uint64_t choices[] = {~0ULL,
                          1ULL << below(64),
                          1ULL << below(8),
                          random_lanes(),
                          ~0ULL << below(64),
                          ~0ULL >> below(64),
                          random_lanes(),
                          random_word() & random_word() & random_word()};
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

static void find_varying_bits(Case *c) {
    State first = result_of(c, c->value);
    for (int i = 0; i < FILLINGS; i++) {
        State result = result_of(c, filled(c));
        add_difference(&c->varies, &result, &first);
    }
}

/* Adds to reached[s] the bits of the result that change with the undefined bits of slot s alone. */
static void find_reach(const Case *c, State operands, State reached[N_SLOTS]) {
    State result = result_of(c, operands);
    for (int s = 0; s < N_SLOTS; s++) {
        if (!c->undefined.slot[s])
            continue;
        State changed = operands;
        if (below(2) || s / 2 == N_WORDS - 1) /* always for the flags */
            changed.slot[s] ^= c->undefined.slot[s];
        else
            refill(c, &changed, s / 2, 0xffffffffULL << s % 2 * 32);
        changed = result_of(c, changed);
        add_difference(&reached[s], &changed, &result);
    }
}

/* What reaches what for any operands. Vectors that are alike throughout, and every pair of some edge values in rax and
 * rcx, bring out what depends on equality. */
static void find_possible_reach(uint32_t instruction, State reached[N_SLOTS]) {
    static const uint64_t patterns[] = {0, ~0ULL, 0x4141414141414141, 0x3f3f3f3f3f3f3f3f};
    for (int i = 0; i < PROBES; i++) {
        uint64_t small = below(20);
        const uint64_t edges[] = {0, small, small + 1, 1ULL << 31, 1ULL << 63};
        Case c = {.instruction = instruction};
        make_operands(&c);
        uint64_t choices = random_word();
        for (int word = 0; word < N_WORDS - 1; word++) {
            c.undefined.word[word] = ~0ULL;
            if (i % 2)
                c.value.word[word] = word < 16 ? patterns[choices >> word / 4 * 2 & 3]
                                               : edges[word == 16   ? i / 2 % 5
                                                       : word == 17 ? i / 10 % 5
                                                                    : below(5)];
        }
        c.undefined.flags = ARITHMETIC_FLAGS;
        find_reach(&c, c.value, reached);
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
        if (!(guilty & ~(1ULL << slot)) || below(++candidates) != 0)
            continue;
        c->traced_byte = byte;
        c->innocent = 0;
        for (int s = 0, size = instructions[c->instruction].operand_slots; s < N_SLOTS; s += size) {
            uint64_t operand = ((1ULL << size) - 1) << s;
            c->innocent |= guilty & operand ? 0 : operand;
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    seed = strtoull(argv[1], NULL, 0);
    for (uint32_t instruction = 0; instruction < n_instructions; instruction++) {
        int exact = instructions[instruction].exact_origins;
        State reached[N_SLOTS] = {0};
        if (!exact)
            find_possible_reach(instruction, reached);
        for (int n = atoi(argv[2]); n > 0; n--) {
            Case c = {.instruction = instruction};
            make_operands(&c);
            find_varying_bits(&c);
            if (exact)
                memset(reached, 0, sizeof reached);
            for (int i = 0; exact && i < FILLINGS_PER_SLOT; i++)
                find_reach(&c, filled(&c), reached);
            choose_traced_byte(&c, reached);
            fwrite(&c, sizeof c, 1, stdout);
        }
    }
    return 0;
}
