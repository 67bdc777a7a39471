/* Each function has one bug for --check=bounds, on the line that its name marks. `correct` has none. */
#include <emmintrin.h>
#include <fcntl.h>
#include <malloc.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#include "undefgrind.h"

#define BUG extern "C" __attribute__((noinline)) void
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

struct Item {
    int id;
    long stamp;
};

volatile int eight = 8, sink;
volatile size_t five = 5;

static void branch_on(int value) {
    if (value == 12345)
        puts("unlikely");
}

BUG write_past() {
    Item *items = (Item *)calloc(eight, sizeof *items); // ORIGIN write_past
    KEEP(items);
    ((volatile Item *)items)[eight].stamp = 1; // USE write_past
    free(items);
}

BUG read_before() {
    int *scores = (int *)calloc(eight, sizeof *scores);
    KEEP(scores);
    branch_on(((volatile int *)scores)[-1]); // USE read_before
    free(scores);
}

BUG read_after_write() {
    volatile long *counts = (long *)calloc(eight, sizeof *counts);
    counts[8] = 1;          // USE written_first
    long count = counts[8]; // USE read_back
    counts[8] = 2;          // USE written_again
    branch_on(count);
    free((void *)counts);
}

BUG last_of_a_group() {
    volatile int *row = (int *)malloc(five * sizeof *row);
    row[3] = 1;
    row[4] = 2;
    row[5] = 3; // USE last_of_a_group
    row[0] = 4;
    branch_on(row[3] + row[4] + row[0]);
    free((void *)row);
}

BUG write_freed() {
    Item *item = new Item();
    KEEP(item);
    delete item;
    ((volatile Item *)item)->stamp = 2; // USE write_freed
}

BUG read_freed_mapping() {
    char *huge = (char *)malloc(48 << 20);
    KEEP(huge);
    free(huge);
    for (int i = 0; i < 3; i++) {
        char *volatile other = (char *)malloc(3 << 20);
        free(other);
    }
    sink = ((volatile char *)huge)[40 << 20]; // USE read_freed_mapping
}

BUG undefined_value_past() {
    volatile short *from = (short *)malloc(2), *to = (short *)malloc(2 * eight);
    to[eight] = *from; // USE undefined_value_past
    free((void *)from);
    free((void *)to);
}

BUG long_double_past() {
    volatile long double *values = (long double *)calloc(2, sizeof *values);
    values[2] = eight; // USE long_double_past
    free((void *)values);
}

BUG unaligned_load() {
    char *word = strdup("seven");
    KEEP(word);
    sink = _mm_movemask_epi8(*(volatile __m128i_u *)(word + 1)) & 1; // USE unaligned_load
    free(word);
}

BUG aligned_load() {
    char *word = strdup("seven");
    KEEP(word);
    __m128i bytes = *(volatile __m128i *)word; // USE aligned_load
    branch_on(__builtin_ctz(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128()))));
    free(word);
}

BUG copy_from_past() {
    char *name = (char *)calloc(five, 1), copy[16];
    KEEP(name);
    memcpy(copy, name, five + 3); // USE copy_from_past
    sink = ((volatile char *)copy)[6];
    free(name);
}

BUG fill_past() {
    char *line = (char *)malloc(five);
    KEEP(line);
    memset(line, 0, five + 1); // USE fill_past
    KEEP(line);
    sink = ((volatile char *)line)[five]; // USE still_forbidden
    free(line);
}

BUG string_too_long() {
    char *label = (char *)malloc(five);
    const char *volatile text = "fifth";
    strcpy(label, text); // USE string_too_long
    KEEP(label);
    free(label);
}

BUG no_terminator() {
    char *text = (char *)malloc(995 + five);
    memset(text, 'x', 995 + five);
    KEEP(text);
    branch_on(strlen(text)); // USE no_terminator
    free(text);
}

static const char *addressable(const void *start, size_t size) {
    static char command[80];
    snprintf(command, sizeof command, "check_memory addressable %p %zu", start, size);
    return command;
}

BUG system_calls() {
    char *packet = (char *)calloc(five, 1);
    int zero = open("/dev/zero", O_RDWR);
    sink = read(zero, packet, five + 2);  // USE kernel_writes
    sink = write(zero, packet, five + 2); // USE kernel_reads
    close(zero);
    sink = VALGRIND_CHECK_MEM_IS_ADDRESSABLE(packet, five + 1); // USE request
    VALGRIND_MONITOR_COMMAND(addressable(packet, five));
    VALGRIND_MONITOR_COMMAND(addressable(packet + 2, five));
    free(packet);
}

BUG mismatches() {
    float *weights = new float[eight]();
    KEEP(weights);
    delete weights; // USE delete_for_array
    Item *one = new (std::nothrow) Item();
    KEEP(one);
    free(one); // USE free_for_new
    void *aligned = operator new[](64, std::align_val_t(64), std::nothrow);
    KEEP(aligned);
    operator delete(aligned, std::align_val_t(64)); // USE aligned_delete_for_array
    KEEP(0);
}

BUG overlaps() {
    char *text = (char *)calloc(8, eight);
    memset(text, 'x', 9);
    KEEP(text);
    strncpy(text + 2, text, five); // USE strncpy
    KEEP(text);
    memcpy(text + 1, text, five); // USE memcpy
    KEEP(text);
    free(text);
}

BUG pool() {
    char *arena = (char *)malloc(256);
    VALGRIND_MAKE_MEM_NOACCESS(arena, 256);
    VALGRIND_CREATE_MEMPOOL(arena, 8, 0);
    volatile char *chunk = arena + 16;
    VALGRIND_MEMPOOL_ALLOC(arena, chunk, 24); // ORIGIN past_chunk
    chunk[23] = 1;
    chunk[26] = 1; // USE past_chunk
    VALGRIND_MEMPOOL_FREE(arena, chunk);
    sink = chunk[3]; // USE freed_chunk
    VALGRIND_MEMPOOL_ALLOC(arena, chunk, 32);
    chunk[26] = 1;
    VALGRIND_DESTROY_MEMPOOL(arena);
    free(arena);
}

BUG correct() {
    for (size_t size = 0; size < 9 << 20; size += 1 + size / 3 * (size > 70)) {
        volatile char *block = (char *)(size % 3 == 0   ? calloc(size, 1)
                                        : size % 3 == 1 ? malloc(size)
                                                        : memalign(256, size));
        if (size != 0)
            block[0] = block[size - 1] = 1;
        block = (char *)realloc((void *)block, size + 1);
        block[size] = 1;
        free((void *)block);
    }
    /* Slabs of several sizes fill up side by side. */
    static long *neighbours[9000];
    for (int i = 0; i < 9000; i++)
        neighbours[i] = (long *)calloc(i % 9 != 0 ? 3 : 25 + i % 100, sizeof(long));
    for (long *block : neighbours) {
        branch_on(block[0] + block[2]);
        free(block);
    }
    char *text = new char[400]();
    memset(text, 'x', 390);
    KEEP(text);
    memmove(text + 1, text, five);
    memcpy(text, text + five, five);
    KEEP(text);
    strncpy(text + five, text, five);
    branch_on(strlen(text));
    delete[] text;
    delete new Item();
}

/* The rest is beyond Memcheck. */

BUG tensor() {
    float *data = (float *)calloc(12, sizeof *data);
    int64_t shape[] = {3, 4};
    UndefgrindTensor weights = {data, "weights", NULL, "float32", shape, NULL, 2, 32};
    undefgrind_register_tensor(&weights, UNDEFGRIND_KEEP);
    ((volatile float *)data)[13] = 1; // USE tensor
    free(data);
    sink = ((volatile float *)data)[6]; // USE freed_tensor
}

extern "C" __attribute__((noinline)) void *bump(char *volatile *next, size_t size) {
    char *header = *next;
    *(size_t *)header = size;
    *next = header + 8 + (size + 7) / 8 * 8;
    return header + 8;
}

BUG pool_function() {
    char *arena = (char *)malloc(256), *volatile next = arena;
    volatile int *first = (int *)bump(&next, five * sizeof(int));
    volatile int *second = (int *)bump(&next, five * sizeof(int));
    first[4] = second[0] = second[4] = 1;
    branch_on(((volatile size_t *)second)[-1]);
    first[five] = 1; // USE pool_function
    free(arena);
}

extern "C" __attribute__((noinline)) void *carve(char *volatile *next, size_t size) {
    char *chunk = *next;
    *next = chunk + (size + 15) / 16 * 16;
    return chunk;
}

BUG static_pool() {
    static char arena[512];
    char *volatile next = arena;
    void *volatile *tiny = (void **)carve(&next, 1);
    volatile Item *pair = (Item *)carve(&next, 2 * sizeof(Item));
    pair[1].stamp = 1;
    pair[2].stamp = 1; // USE static_pool
    /* What a pool does outside its function: it links a chunk, and clears its memory. */
    *tiny = NULL;
    carve(&next, five);
    memset(arena, 0, 64 * eight);
    sink = ((volatile char *)arena)[70];
}

struct Flags {
    unsigned is_open : 1, level : 3;
};

BUG bit_field() {
    Flags *flags = new Flags();
    KEEP(flags);
    delete flags;
    sink = ((volatile Flags *)flags)->level; // USE bit_field
}

BUG long_overrun() {
    char *blocks[4];
    for (char *&block : blocks)
        block = (char *)malloc(100000);
    memset(blocks[1], 0x55, 30000 * five); // USE long_overrun
    KEEP(blocks[1]);
    for (char *block : blocks)
        free(block);
    correct();
}

int main(int argc, char **) {
    write_past(), read_before(), read_after_write(), last_of_a_group(), write_freed(), read_freed_mapping();
    undefined_value_past(), long_double_past(), unaligned_load(), aligned_load();
    copy_from_past(), fill_past(), string_too_long(), no_terminator(), system_calls();
    mismatches(), overlaps(), pool(), correct();
    if (argc == 1)
        tensor(), pool_function(), static_pool(), bit_field(), long_overrun();
    puts("done");
}
