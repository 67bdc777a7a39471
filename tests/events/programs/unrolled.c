/* Built without debug information. One function has two bugs, and each of them is many instructions. */
#include <stdlib.h>

static __attribute__((noinline)) int dot(const volatile int *weights, const volatile int *inputs) {
    int sum = 0;
#pragma GCC unroll 8
    for (int i = 0; i < 8; i++)
        sum += weights[i] * inputs[i];
    return sum;
}

int main(void) {
    int *volatile weights = calloc(4, sizeof(int));
    int *volatile inputs = calloc(8, sizeof(int));
    free(inputs);
    volatile int result = dot(weights, inputs);
    return result & 0;
}
