/* Allocates a block, and writes and reads its start. The arguments are the two sizes, in MiB. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    size_t size = (size_t)atoi(argv[1]) << 20, words = ((size_t)atoi(argv[argc - 1]) << 20) / sizeof(long);
    volatile long *block = malloc(size);
    if (!block)
        return 1;
    long sum = 0;
    for (size_t i = 0; i < words; i++)
        block[i] = i;
    for (size_t i = 0; i < words; i++)
        sum += block[i];
    printf("%ld\n", sum);
    free((void *)block);
}
