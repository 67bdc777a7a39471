/* Constant-time tests mark a key as undefined. Allocators use the same request for the memory that they hand out. */
#include "assembly.h"

#include <stdlib.h>
#include <valgrind/memcheck.h>

static volatile int work;
static const volatile char table[256];

/* `if (*value == 5 && flag)`, as an optimiser may order `if (flag && *value == 5)`. */
FUNCTION(test_before_flag, "cmp dword ptr [rdi], 5; jne 1f; test esi, esi; je 1f; mov [rdi], esi; 1: ret")
void test_before_flag(void *value, int flag);

static void filled_key(void) {
    unsigned char key[16] = {1, 2, 3};
    VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
    for (int i = 0; i < 16; i++)
        if (key[i] & 1) // USE secret
            work++;
    if (key[0] > 7) // USE secret
        work++;
    work = table[key[2]];     // USE secret
    test_before_flag(key, 0); // USE secret
}

static void key_that_was_never_filled(void) {
    unsigned char key[16];
    VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
    if (key[0] & 1) // USE secret
        work++;
    if (key[1] & 1) // USE secret
        work++;
}

static void chunk_of_a_pool(void) {
    char *arena = calloc(64, 1);
    VALGRIND_MAKE_MEM_NOACCESS(arena, 64);
    VALGRIND_MAKE_MEM_UNDEFINED(arena, 16);
    test_before_flag(arena, 0);
    if (arena[0] & 1) // USE chunk
        work++;
    if (arena[0] & 2)
        work++;
}

int main(void) {
    for (int i = 0; i < 2; i++)
        filled_key();
    key_that_was_never_filled();
    chunk_of_a_pool();
}
