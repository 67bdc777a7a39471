/* Memcheck's client requests, as an annotated library makes them. Prints each expectation that fails. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/memcheck.h>

#define EXPECT(condition) ((condition) || printf("line %d: %s\n", __LINE__, #condition))

enum { NOT_ADDRESSABLE = -1 };

static volatile int sink;
static char arena[4096];

static int bits_of(const char *byte) {
    unsigned char bits;
    return VALGRIND_GET_VBITS(byte, &bits, 1) == 1 ? bits : NOT_ADDRESSABLE;
}

static void marks(void) {
    char *block = calloc(32, 1);
    VALGRIND_MAKE_MEM_UNDEFINED(block + 3, 10); // ORIGIN check
    EXPECT(bits_of(block + 2) == 0 && bits_of(block + 3) == 0xFF);
    EXPECT(bits_of(block + 12) == 0xFF && bits_of(block + 13) == 0);
    VALGRIND_MAKE_MEM_DEFINED(block + 3, 1);
    VALGRIND_MAKE_MEM_DEFINED_IF_ADDRESSABLE(block + 4, 1);
    EXPECT(VALGRIND_CHECK_MEM_IS_DEFINED(block, 5) == 0);
    EXPECT(VALGRIND_CHECK_MEM_IS_DEFINED(block, 32) == (unsigned long)block + 5); // USE check

    VALGRIND_MAKE_MEM_NOACCESS(block + 20, 4);
    EXPECT(bits_of(block + 20) == NOT_ADDRESSABLE);
    EXPECT(VALGRIND_CHECK_MEM_IS_ADDRESSABLE(block, 32) == (unsigned long)block + 20);

    VALGRIND_MAKE_MEM_UNDEFINED(block, 0);
    EXPECT(bits_of(block) == 0);
}

static void single_bits(void) {
    char *block = calloc(8, 1);
    const unsigned char pattern[3] = {0x00, 0x10, 0xA5};
    unsigned char back[3];
    EXPECT(VALGRIND_SET_VBITS(block + 1, pattern, 3) == 1); // ORIGIN bit
    EXPECT(VALGRIND_GET_VBITS(block + 1, back, 3) == 1 && memcmp(pattern, back, 3) == 0);
    if (block[2] & 0xEF)
        sink++;
    if (block[2] & 0x10) // USE bit
        sink++;
}

static void custom_blocks(void) {
    char *block = arena + 64, *zeroed = arena + 256;
    VALGRIND_MALLOCLIKE_BLOCK(block, 40, 0, 0); // ORIGIN custom
    VALGRIND_MALLOCLIKE_BLOCK(zeroed, 40, 0, 1);
    EXPECT(bits_of(block + 39) == 0xFF && bits_of(block + 40) == 0 && bits_of(zeroed) == 0);
    if (block[17]) // USE custom
        sink++;

    VALGRIND_RESIZEINPLACE_BLOCK(zeroed, 40, 60, 0);
    EXPECT(bits_of(zeroed + 39) == 0 && bits_of(zeroed + 59) == 0xFF);
    VALGRIND_FREELIKE_BLOCK(zeroed, 0);
    EXPECT(bits_of(zeroed) == NOT_ADDRESSABLE);
    VALGRIND_FREELIKE_BLOCK(zeroed, 0); // USE free
}

static void pools(void) {
    char *pool = calloc(1024, 1), *chunk = pool + 128;
    VALGRIND_CREATE_MEMPOOL(pool, 0, 0);
    EXPECT(VALGRIND_MEMPOOL_EXISTS(pool) && !VALGRIND_MEMPOOL_EXISTS(arena));
    VALGRIND_MEMPOOL_ALLOC(pool, chunk, 32);
    memset(chunk, 1, 32);
    VALGRIND_MEMPOOL_FREE(pool, chunk);
    EXPECT(bits_of(chunk) == NOT_ADDRESSABLE);

    VALGRIND_MEMPOOL_ALLOC(pool, chunk, 32); // ORIGIN pool
    if (chunk[21])                           // USE pool
        sink++;

    VALGRIND_MOVE_MEMPOOL(pool, arena);
    EXPECT(!VALGRIND_MEMPOOL_EXISTS(pool) && VALGRIND_MEMPOOL_EXISTS(arena));
    VALGRIND_MEMPOOL_CHANGE(arena, chunk, pool + 512, 32);
    VALGRIND_MEMPOOL_FREE(arena, pool + 512);
    VALGRIND_MEMPOOL_TRIM(arena, pool, 64);
    VALGRIND_DESTROY_MEMPOOL(arena);
    EXPECT(!VALGRIND_MEMPOOL_EXISTS(arena));

    VALGRIND_CREATE_MEMPOOL(pool, 0, 1);
    VALGRIND_MEMPOOL_ALLOC(pool, chunk, 32);
    EXPECT(bits_of(chunk) == 0);
    VALGRIND_DESTROY_MEMPOOL(pool);
    free(pool);
}

/* None of these may crash or hang the tool, or change what is known of other memory. */
static void wild_requests(void) {
    char *good = calloc(16, 1), *unmapped = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(unmapped, 4096);
    const struct {
        char *start;
        size_t size;
    } ranges[] = {{NULL, 16}, {unmapped, 16},    {(char *)-8, 16}, {(char *)(16UL << 40), 16},
                  {good, -1}, {good, 1UL << 42}, {good, 1UL << 62}};
    unsigned char bits[16] = {0};
    char *other = malloc(16);
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        char *start = ranges[i].start;
        size_t size = ranges[i].size;
        VALGRIND_MAKE_MEM_DEFINED(start, size);
        VALGRIND_MAKE_MEM_UNDEFINED(start, size);
        VALGRIND_MAKE_MEM_NOACCESS(start, size);
        VALGRIND_CHECK_MEM_IS_DEFINED(start, size);
        VALGRIND_CHECK_MEM_IS_ADDRESSABLE(start, size);
        VALGRIND_DISABLE_ADDR_ERROR_REPORTING_IN_RANGE(start, size);
        VALGRIND_MAKE_MEM_DEFINED_IF_ADDRESSABLE(start, size);
        VALGRIND_ENABLE_ADDR_ERROR_REPORTING_IN_RANGE(start, size);
        VALGRIND_DISCARD(VALGRIND_CREATE_BLOCK(start, size, start));
        VALGRIND_MALLOCLIKE_BLOCK(other, 0, -1, 0);
        VALGRIND_FREELIKE_BLOCK(other, -1);
        VALGRIND_MALLOCLIKE_BLOCK(start, size, 0, 0);
        VALGRIND_RESIZEINPLACE_BLOCK(start, 16, size, 0);
        VALGRIND_CREATE_MEMPOOL(start, 0, 0);
        VALGRIND_MEMPOOL_ALLOC(start, start, size);
        VALGRIND_MEMPOOL_CHANGE(start, start, start, size);
        VALGRIND_MEMPOOL_TRIM(start, start, size);
        VALGRIND_DESTROY_MEMPOOL(start);
        EXPECT(VALGRIND_GET_VBITS(start, bits, size) == 3 && VALGRIND_GET_VBITS(good, start, size) == 3);
        EXPECT(VALGRIND_SET_VBITS(start, bits, size) == 3 && VALGRIND_SET_VBITS(good, start, size) == 3);
        EXPECT(bits_of(good) == 0);
    }
    EXPECT(VALGRIND_GET_VBITS(good, "read-only", 4) == 3);
}

int main(int argc, char **argv) {
    if (argc > 1) {
        wild_requests();
    } else {
        marks();
        single_bits();
        custom_blocks();
        pools();
    }
    puts("done");
}
