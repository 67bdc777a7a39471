/* Memcheck's requests about addressability, against their documentation. Prints each expectation that fails.

   With the argument "peer", leaves out the few where Memcheck 3.19 itself departs from its documentation. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <valgrind/memcheck.h>

#define NOINLINE __attribute__((noinline))
#define EXPECT(condition) ((condition) || printf("line %d: %s\n", __LINE__, #condition))

/* One letter for each byte: d is defined, u is undefined, and - is not addressable. */
#define EXPECT_STATE(start, letters) expect_state(__LINE__, start, letters)

enum { PAGE = 4096 };

static volatile int sink;
static int is_peer;

static void expect_state(int line, const char *start, const char *expected) {
    char found[64] = {0};
    for (size_t i = 0; expected[i] != '\0'; i++) {
        unsigned char bits;
        found[i] = VALGRIND_GET_VBITS(start + i, &bits, 1) == 3 ? '-' : bits ? 'u' : 'd';
    }
    if (strcmp(found, expected) != 0)
        printf("line %d: %s, not %s\n", line, found, expected);
}

static char *map(char *at, int protection) {
    return mmap(at, PAGE, protection, MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
}

static char *new_page(void) {
    return map(NULL, PROT_READ | PROT_WRITE);
}

static void marks(void) {
    char *p = calloc(8, 1);
    unsigned char bits[8] = {1};
    VALGRIND_MAKE_MEM_UNDEFINED(p + 1, 7);
    VALGRIND_MAKE_MEM_NOACCESS(p + 2, 4);
    EXPECT_STATE(p, "du----uu-");
    EXPECT(VALGRIND_GET_VBITS(p, bits, 8) == 3 && bits[0] == 1 && VALGRIND_SET_VBITS(p, bits, 8) == 3);
    EXPECT(VALGRIND_GET_VBITS(p, p + 2, 1) == 3 && VALGRIND_SET_VBITS(p, p + 2, 1) == 3);
    EXPECT(VALGRIND_CHECK_MEM_IS_ADDRESSABLE(p, 2) == 0);
    EXPECT(VALGRIND_CHECK_MEM_IS_ADDRESSABLE(p, 8) == (unsigned long)p + 2);
    EXPECT(VALGRIND_CHECK_MEM_IS_ADDRESSABLE(p + 6, 3) == (unsigned long)p + 8);
    VALGRIND_MAKE_MEM_DEFINED_IF_ADDRESSABLE(p, 7);
    EXPECT_STATE(p, "dd----du-");
    p[2] = 1;
    EXPECT(VALGRIND_CHECK_MEM_IS_DEFINED(p, 3) == (unsigned long)p + 2);
    VALGRIND_MAKE_MEM_DEFINED(p + 3, 1);
    VALGRIND_MAKE_MEM_UNDEFINED(p + 4, 1);
    EXPECT_STATE(p, "dd-du-du-");
    free(p);
    VALGRIND_MAKE_MEM_DEFINED_IF_ADDRESSABLE(p, 8);
    EXPECT_STATE(p, "--------");
    VALGRIND_MAKE_MEM_DEFINED(p + 1, 2);
    EXPECT_STATE(p, "-dd-");
}

static void mappings(void) {
    char *p = map(NULL, PROT_NONE);
    EXPECT_STATE(p, "-");
    map(p, PROT_READ | PROT_WRITE);
    VALGRIND_MAKE_MEM_NOACCESS(p, 2);
    map(p, PROT_READ | PROT_WRITE);
    EXPECT_STATE(p, "ddd");
    VALGRIND_MAKE_MEM_NOACCESS(p, 2);
    VALGRIND_MAKE_MEM_UNDEFINED(p + 2, 1);
    mprotect(p, PAGE, PROT_READ | PROT_WRITE);
    EXPECT_STATE(p, "ddu");

    char *three = mmap(NULL, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    VALGRIND_MAKE_MEM_UNDEFINED(three, 3 * PAGE);
    munmap(three + PAGE, PAGE);
    VALGRIND_MAKE_MEM_DEFINED_IF_ADDRESSABLE(three, 2 * PAGE + 1);
    EXPECT_STATE(three + 2 * PAGE - 1, "-du");
    EXPECT(VALGRIND_CHECK_MEM_IS_DEFINED(three, 2 * PAGE) == (unsigned long)three + PAGE);
}

static void handles(void) {
    char *p = new_page();
    long first = VALGRIND_CREATE_BLOCK(p, 8, "first"), second = VALGRIND_CREATE_BLOCK(p + 8, 8, "second");
    EXPECT(first >= 0 && second >= 0 && first != second);
    EXPECT((long)VALGRIND_CREATE_BLOCK(NULL, 8, "none") == -1);
    EXPECT(VALGRIND_DISCARD(first) == 0 && VALGRIND_DISCARD(first) == 1 && VALGRIND_DISCARD(second) == 0);
    EXPECT(VALGRIND_DISCARD(-1) == 1 && VALGRIND_DISCARD(1000) == 1);
    EXPECT_STATE(p, "dd");
}

static void ignored_ranges(void) {
    char *p = calloc(8, 1), *freed = calloc(8, 1), loaded[8], copied[8];
    VALGRIND_MAKE_MEM_NOACCESS(p, 6);
    VALGRIND_MAKE_MEM_UNDEFINED(p + 6, 2);
    EXPECT(VALGRIND_DISABLE_ADDR_ERROR_REPORTING_IN_RANGE(p + 2, 6) == 1);
    VALGRIND_DISABLE_ADDR_ERROR_REPORTING_IN_RANGE(freed, 8);
    for (int i = 0; i < 8; i++)
        loaded[i] = p[i];
    volatile size_t size = 8;
    memcpy(copied, p, size);
    EXPECT_STATE(loaded + 2, "dddduu");
    if (!is_peer) /* it copies by words, and takes these for loads that run past a block */
        EXPECT_STATE(copied + 2, "dddduu");
    EXPECT_STATE(p, "------uu");
    if (loaded[1]) // USE beside the ignored range
        sink++;
    free(freed);
    if (freed[3])
        sink++;
    VALGRIND_ENABLE_ADDR_ERROR_REPORTING_IN_RANGE(freed, 8);
    EXPECT(VALGRIND_ENABLE_ADDR_ERROR_REPORTING_IN_RANGE(p + 2, 6) == 1);
    if (freed[3]) // USE no longer ignored
        sink++;
}

static void custom_blocks(void) {
    char *p = new_page();
    VALGRIND_MALLOCLIKE_BLOCK(p + 3, 4, 2, 0);
    EXPECT_STATE(p, "d--uuuu--d");
    p[3] = 1;
    VALGRIND_RESIZEINPLACE_BLOCK(p + 3, 4, 7, 2);
    EXPECT_STATE(p, "d--duuuuuu--d");
    VALGRIND_RESIZEINPLACE_BLOCK(p + 3, 7, 2, 2);
    EXPECT_STATE(p, "d--du-------d");
    VALGRIND_RESIZEINPLACE_BLOCK(p + 3, 2, 0, 2); // USE resize to nothing
    VALGRIND_FREELIKE_BLOCK(p + 3, 2);
    EXPECT_STATE(p, "d-----------d");
    VALGRIND_MALLOCLIKE_BLOCK(p + 2, 4, 0, 1);
    EXPECT_STATE(p, "d-dddd------d");
    if (is_peer)
        return;
    VALGRIND_MALLOCLIKE_BLOCK(NULL, 8, 0, 0);
    VALGRIND_RESIZEINPLACE_BLOCK(NULL, 8, 16, 0);
    VALGRIND_FREELIKE_BLOCK(NULL, 0);
}

static void red_zone_beside_a_heap_block(void) {
    char *blocks[] = {calloc(24, 1), calloc(24, 1), calloc(24, 1)};
    VALGRIND_CREATE_MEMPOOL(blocks, 16, 0);
    VALGRIND_MEMPOOL_ALLOC(blocks, blocks[1], 24);
    EXPECT(VALGRIND_CHECK_MEM_IS_DEFINED(blocks[0], 24) == 0 && VALGRIND_CHECK_MEM_IS_DEFINED(blocks[2], 24) == 0);
    VALGRIND_DESTROY_MEMPOOL(blocks);
}

static void pools(void) {
    char *p = new_page();
    VALGRIND_CREATE_MEMPOOL(p, 1, 1);
    VALGRIND_MEMPOOL_ALLOC(p, p + 2, 2);
    EXPECT_STATE(p, "d-dd-d");
    VALGRIND_MAKE_MEM_DEFINED(p, 6);
    VALGRIND_DESTROY_MEMPOOL(p);
    EXPECT_STATE(p, "d----d");

    p = new_page();
    VALGRIND_CREATE_MEMPOOL(p, 0, 1);
    for (int i = 0; i < 5; i++)
        VALGRIND_MEMPOOL_ALLOC(p, p + 4 * i, 3);
    VALGRIND_MEMPOOL_TRIM(p, p + 5, 9);
    EXPECT_STATE(p, "---d-dd");
    EXPECT_STATE(p + 16, "---");
    if (!is_peer) /* it gives a cut chunk the size of the whole range */
        EXPECT_STATE(p, "---d-ddddddddd-d---d");
    VALGRIND_MEMPOOL_FREE(p, p + 5);
    EXPECT_STATE(p + 4, is_peer ? "---" : "---d");
    if (p[14]) // USE trimmed
        sink++;
    if (!is_peer) {
        VALGRIND_MEMPOOL_TRIM(p, p + 9, 1);
        EXPECT_STATE(p + 8, "-d-");
    }
    VALGRIND_DESTROY_MEMPOOL(p);

    p = new_page();
    VALGRIND_CREATE_MEMPOOL_EXT(p, 0, 0, VALGRIND_MEMPOOL_METAPOOL | VALGRIND_MEMPOOL_AUTO_FREE);
    VALGRIND_MEMPOOL_ALLOC(p, p, 4);
    VALGRIND_MALLOCLIKE_BLOCK(p + 1, 2, 0, 1);
    VALGRIND_MALLOCLIKE_BLOCK(p + 4, 2, 0, 0);
    EXPECT_STATE(p, "udduuu");
    VALGRIND_MEMPOOL_FREE(p, p);
    EXPECT_STATE(p, "----uu");
    VALGRIND_FREELIKE_BLOCK(p + 1, 0); // USE freed with its chunk
    VALGRIND_DESTROY_MEMPOOL(p);
}

NOINLINE static void use_frame(int round) {
    char buffer[16];
    EXPECT_STATE(buffer, "uuuu");
    if (round == 0) {
        VALGRIND_MALLOCLIKE_BLOCK(buffer, 2, 0, 0);
        VALGRIND_FREELIKE_BLOCK(buffer, 0);
        VALGRIND_MAKE_MEM_NOACCESS(buffer + 2, 2);
    } else if (buffer[1]) { // USE reused frame
        sink++;
    }
}

static void reuse(void) {
    for (int round = 0; round < 2; round++)
        use_frame(round);

    char *old = malloc(5000), *block;
    free(old);
    VALGRIND_MAKE_MEM_NOACCESS(old, 5000);
    for (int tries = 0; (block = malloc(5000)) != old && tries < 10000; tries++)
        free(block);
    EXPECT(block == old || is_peer);
    EXPECT_STATE(block, "uuuu");
    if (block[1]) // USE reused block
        sink++;

    char *p = calloc(16, 1);
    VALGRIND_MALLOCLIKE_BLOCK(p + 8, 8, 0, 0);
    VALGRIND_FREELIKE_BLOCK(p + 8, 0);
    VALGRIND_MAKE_MEM_DEFINED(p + 8, 8);
    EXPECT_STATE(p + 8, "dddd");
    free(p + 8); // USE reused chunk
}

int main(int argc, char **argv) {
    is_peer = argc > 1;
    marks();
    mappings();
    handles();
    ignored_ranges();
    custom_blocks();
    red_zone_beside_a_heap_block();
    pools();
    reuse();
    puts("done");
}
