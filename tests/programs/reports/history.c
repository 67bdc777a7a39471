/* A value that moves many times, in few lines of the program's own. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assign(double *to, const double *from, size_t count) {
    memcpy(to, from, count * sizeof *to);
}

int main(void) {
    double *weights = malloc(10 * sizeof *weights); // ORIGIN
    double *twin = malloc(10 * sizeof *twin);
    double last[10];
    for (int i = 0; i < 7; i++)
        weights[i] = i;
    assign(twin, weights, 10); // FIRST
    assign(last, twin, 10);    // SECOND
    printf("%f\n", last[8]);   // USE
}
