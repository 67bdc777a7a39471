/* A correct program that manages its address space as language runtimes do. The argument names what to do. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenarios.h"

#define PAGE 4096UL
#define GIB (1UL << 30)
#define TIB (1UL << 40)

static char *map(uintptr_t at, size_t size, int protection, int flags) {
    return mmap((void *)at, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

static int is_zero_and_writable(volatile char *memory, size_t size) {
    if (memory == MAP_FAILED || memory[0] || memory[size - 1])
        return 0;
    memory[0] = memory[size - 1] = 7;
    return memory[0] + memory[size - 1] == 14;
}

static void hints(void) {
    for (uintptr_t hint = TIB / 2; hint < 127 * TIB; hint += TIB / 2)
        CHECK(is_zero_and_writable(map(hint, 16 * PAGE, PROT_READ | PROT_WRITE, 0), 16 * PAGE));
    CHECK(is_zero_and_writable(map(8 * TIB - PAGE, 16 * PAGE, PROT_READ | PROT_WRITE, 0), 16 * PAGE));
    CHECK((uintptr_t)map(0, PAGE, PROT_READ, MAP_32BIT) < 2 * GIB);
}

/* More than the 128 GiB in which Valgrind's core finds room. */
static void huge_reservations(void) {
    for (int i = 0; i < 12; i++) {
        char *reserved = map(i % 4 ? (20 + i) * TIB : 0, 200 * GIB + 1, PROT_NONE, 0);
        CHECK(reserved != MAP_FAILED && mprotect(reserved + 199 * GIB, PAGE, PROT_READ | PROT_WRITE) == 0);
        CHECK(is_zero_and_writable(reserved + 199 * GIB, PAGE));
    }
    for (int i = 0; i < 100; i++)
        CHECK(map(50 * TIB + i * 4 * GIB, 2 * GIB, PROT_NONE, 0) != MAP_FAILED);
    CHECK(malloc(GIB) != NULL);
}

/* The heaps of Go, the JVM and mimalloc. */
static void fixed(void) {
    const uintptr_t places[] = {0xc000000000, 0x800000000, 2 * TIB, 7 * TIB};
    for (int i = 0; i < 4; i++) {
        char *memory = map(places[i], GIB, PROT_READ | PROT_WRITE, MAP_FIXED);
        CHECK(memory == (char *)places[i] && is_zero_and_writable(memory, GIB));
        CHECK(munmap(memory, GIB) == 0);
    }
}

/* Under the tool these addresses are taken. The calls may fail, but must not disturb it. */
static void over_shadow(void) {
    char *undefined = malloc(64), *movable = map(0, PAGE, PROT_READ | PROT_WRITE, 0);
    for (uintptr_t place = 8 * TIB; place < 72 * TIB; place += 8 * TIB) {
        char *memory = map(place, 4 * GIB, PROT_READ | PROT_WRITE, MAP_FIXED);
        CHECK(memory == MAP_FAILED ? errno == EINVAL || errno == ENOMEM : is_zero_and_writable(memory, GIB));
        memory = mremap(movable, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, place);
        movable = memory == MAP_FAILED ? movable : memory;
        CHECK(is_zero_and_writable(memset(movable, 0, PAGE), PAGE));
        mprotect((char *)place + PAGE, 4 * GIB, PROT_NONE);
        munmap((char *)place + PAGE, 4 * GIB);
        madvise((char *)place + (32 << 20), TIB, MADV_DONTNEED);
    }
    if (undefined[5] == 12) // USE
        puts("");
}

static void reservations(void) {
    for (int round = 0; round < 20; round++) {
        size_t size = round % 2 ? 32 * GIB : TIB;
        char *reserved = map(round % 2 ? 0 : TIB, size, PROT_NONE, 0);
        CHECK(reserved != MAP_FAILED);
        for (size_t offset = 0; offset < size; offset += size / 8) {
            CHECK(mprotect(reserved + offset, 16 * PAGE, PROT_READ | PROT_WRITE) == 0);
            CHECK(is_zero_and_writable(reserved + offset, 16 * PAGE));
        }
        CHECK(munmap(reserved, size) == 0);
    }
}

static void remapping(void) {
    size_t size = PAGE;
    char *memory = strcpy(map(0, size, PROT_READ | PROT_WRITE, 0), "kept");
    for (; size < GIB; size *= 4) {
        memory = mremap(memory, size, 4 * size, MREMAP_MAYMOVE);
        CHECK(strcmp(memory, "kept") == 0 && is_zero_and_writable(memory + size, 3 * size));
    }
    memory = mremap(memory, size, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, 3 * TIB);
    CHECK(memory == (char *)(3 * TIB) && strcmp(memory, "kept") == 0);
    memcpy(memory, malloc(PAGE), PAGE);
    CHECK(madvise(memory, PAGE, MADV_DONTNEED) == 0 && is_zero_and_writable(memory, PAGE));
}

static void sharing(void) {
    int file = memfd_create("shared", 0);
    CHECK(ftruncate(file, PAGE) == 0);
    char *one = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    char *other = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, file, 0);
    if (fork() == 0)
        _exit(!strcpy(one, "from the child"));
    wait(NULL);
    CHECK(strcmp(other, "from the child") == 0);
}

static void generated_code(void) {
    unsigned char *code = (unsigned char *)map(0, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC, 0);
    int *garbage = malloc(4);
    for (int i = 0; i < 200; i++) {
        /* mov (%rdi), %ecx; mov $i, %eax; ret */
        memcpy(code, (unsigned char[]){0x8B, 0x0F, 0xB8, i, 0, 0, 0, 0xC3}, 8);
        CHECK(((int (*)(int *))code)(i % 3 ? &i : garbage) == i);
    }
}

static void allocator(void) {
    volatile size_t too_much = SIZE_MAX / 2;
    char *kept = strdup("kept");
    CHECK(!malloc(too_much) && !malloc(64 * TIB) && !calloc(too_much, 4) && !realloc(kept, too_much));
    CHECK(strcmp(kept, "kept") == 0 && malloc_usable_size(kept) >= 5);
    CHECK(malloc(0) != malloc(0));
    for (size_t size = 1; size < 1 << 22; size += size / 2 + 1) {
        CHECK((uintptr_t)malloc(size) % 16 == 0);
        free(memset(malloc(size), 1, size));
        char *zeros = calloc(size, 1);
        CHECK(zeros[0] == 0 && memcmp(zeros, zeros + 1, size - 1) == 0);
    }
    for (size_t alignment = 8; alignment <= 1 << 22; alignment *= 2) {
        char *block = memalign(alignment, 100);
        CHECK(block && (uintptr_t)block % alignment == 0);
        free(block);
    }
}

/* More than the kernel lets a process have mappings, were each to cost the tool one. */
static void many_large_blocks(void) {
    for (int i = 0; i < 70000; i++) {
        char *block = malloc((1 << 20) + i % 64 * PAGE);
        block[i] = 1;
        CHECK(block[i] == 1);
        free(block);
    }
}

static void descriptors(void) {
    printf("the first free descriptor is %d\n", open("/dev/null", O_RDONLY));
}

SCENARIOS(SCENARIO(hints), SCENARIO(fixed), SCENARIO(over_shadow), SCENARIO(reservations), SCENARIO(remapping),
          SCENARIO(sharing), SCENARIO(generated_code), SCENARIO(allocator), SCENARIO(many_large_blocks),
          SCENARIO(descriptors), SCENARIO(huge_reservations))
