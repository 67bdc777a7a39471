/* Loses a block of each size class, and keeps numbers that equal the lower halves of their addresses. */
#include <stdlib.h>

static volatile unsigned long numbers[4];

int main(void) {
    static const size_t sizes[] = {24, 40 << 10, 1 << 20, 64 << 20};
    for (int i = 0; i < 4; i++)
        numbers[i] = (unsigned)(unsigned long)malloc(sizes[i]);
    free(malloc(1));
    return 0;
}
