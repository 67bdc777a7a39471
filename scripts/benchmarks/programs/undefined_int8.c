/* The tool's worst case: floats that were never written are packed into bytes, so that every 4 bytes of the result have
   four origins. The argument is the number of steps. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 1 << 17, VALID = SIZE / 2 };

static __attribute__((noinline, target("avx2"))) void quantise(int8_t *restrict out, const float *restrict in) {
    for (int i = 0; i < SIZE; i++)
        out[i] = (int8_t)(int)(in[i] * 0.5f);
}

int main(int argc, char **argv) {
    float *real = malloc(SIZE * sizeof *real);
    int8_t *quantised = malloc(SIZE);
    for (int i = 0; i < VALID; i++)
        real[i] = i % 100;
    long sum = 0;
    for (int steps = atoi(argv[argc - 1]); steps > 0; steps--) {
        quantise(quantised, real);
        sum += quantised[steps % VALID];
    }
    printf("%ld\n", sum);
}
