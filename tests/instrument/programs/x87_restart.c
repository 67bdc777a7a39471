/* Loads undefined data while a value is on the x87 stack, which it leaves in the same block. */
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    long *unwritten = malloc(sizeof *unwritten), copy;
    double one;
    __asm__ volatile("fld1; mov (%2), %%rax; mov %%rax, %1; fstpl %0" : "=m"(one), "=m"(copy) : "r"(unwritten) : "rax");
    printf("%g\n", one);
    return 0;
}
