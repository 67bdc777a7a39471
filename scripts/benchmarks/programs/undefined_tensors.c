/* Vector kernels over a batch whose second half is padding that is never written, and never looked at.
   The argument is the number of steps. */
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 256, VALID_ROWS = ROWS / 2, COLUMNS = 512, SIZE = ROWS * COLUMNS };

#define KERNEL static __attribute__((noinline, target("avx2")))

KERNEL void scale_and_shift(float *restrict out, const float *restrict in, const float *restrict bias) {
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            out[row * COLUMNS + column] = in[row * COLUMNS + column] * 0.5f + bias[column];
}

KERNEL void add_residual(float *restrict state, const float *restrict update) {
    for (int i = 0; i < SIZE; i++)
        state[i] = state[i] * 0.25f + update[i];
}

int main(int argc, char **argv) {
    float *state = malloc(SIZE * sizeof *state), *update = malloc(SIZE * sizeof *update), bias[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        bias[i] = 1 + i % 7;
    for (int i = 0; i < VALID_ROWS * COLUMNS; i++)
        state[i] = i % 100;
    for (int steps = atoi(argv[argc - 1]); steps > 0; steps--) {
        scale_and_shift(update, state, bias);
        add_residual(state, update);
    }
    double sum = 0;
    for (int i = 0; i < VALID_ROWS * COLUMNS; i++)
        sum += state[i];
    printf("%.1f\n", sum);
}
