/* Runs the functions of random_code.py on seeded data, and prints a hash of what each leaves. */
#include <stdint.h>
#include <stdio.h>

extern void (*const functions[])(void *state);

enum { WORDS = 128, ROUNDS = 8 };

static uint64_t mix(uint64_t value) {
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15;
    return value ^ value >> 29;
}

int main(void) {
    static const uint64_t masks[] = {~0UL, ~0UL, 0x8000000080008080, 0xFF, 1, 0};
    uint64_t seed = 0;
    for (int i = 0; functions[i] != NULL; i++) {
        uint64_t hash = 0;
        for (int round = 0; round < ROUNDS; round++) {
            _Alignas(32) uint64_t state[WORDS];
            for (int word = 0; word < WORDS; word++, seed++)
                state[word] = (mix(seed) & masks[mix(~seed) % 6]) ^ (seed % 5 == 0 ? ~0UL : 0);
            functions[i](state);
            for (int word = 0; word < WORDS; word++)
                hash = mix(hash + state[word]);
        }
        printf("function%d %016lx\n", i, hash);
    }
    return 0;
}
