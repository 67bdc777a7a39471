/* Runs loops on undefined data for long enough that the tool takes its shortcuts, and changes the data on the way.
   After each loop it has the tool log a line "@ NAME", a hash of the result's undefined bits, and some bytes' origins.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

enum { COUNT = 1 << 14, WRITTEN = 12000, PARTLY_WRITTEN = 13001, FOREIGN = 14000, N_RECORDS = 400 };
#define APART static __attribute__((noinline))

static void log_byte(const void *byte) {
    char command[40];
    snprintf(command, sizeof command, "origin %p", byte);
    VALGRIND_MONITOR_COMMAND(command);
}

static void log_bits(const char *name, const void *start, size_t size) {
    static unsigned char bits[8 * COUNT];
    unsigned hash = 0;
    VALGRIND_GET_VBITS(start, bits, size);
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + bits[i];
    VALGRIND_PRINTF("@ %s\n%08x\n", name, hash);
}

/* test_shortcuts.py has the same elements. */
static void log_elements(const char *name, const char *start, size_t size) {
    static const int elements[] = {11000, 11001, 11002, 11003, WRITTEN, PARTLY_WRITTEN, FOREIGN, COUNT - 1};
    log_bits(name, start, size * COUNT);
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        log_byte(start + size * elements[i]);
}

/* Never written, but for one element, one element's top byte, and one element that comes from another block. */
APART void *make_input(size_t size) {
    char *input = malloc(size * COUNT);
    char *volatile other = malloc(1000);
    memset(input + size * WRITTEN, 0, size);
    if (size > 1)
        input[size * PARTLY_WRITTEN + size - 1] = 0;
    memcpy(input + size * FOREIGN, other + 64, size);
    return input;
}

#define KERNEL(name, Out, In, expression)                                                                              \
    APART void name##_loop(Out *restrict out, const In *restrict in) {                                                 \
        for (int i = 0; i < COUNT; i++)                                                                                \
            out[i] = expression;                                                                                       \
    }                                                                                                                  \
    static void name(void) {                                                                                           \
        Out *out = malloc(sizeof *out * COUNT);                                                                        \
        name##_loop(out, make_input(sizeof(In)));                                                                      \
        log_elements(#name, (char *)out, sizeof *out);                                                                 \
    }

static uint32_t masks[COUNT];

KERNEL(float_to_byte, int8_t, float, (int8_t)(int)(in[i] * 0.5f))
KERNEL(double_to_byte, int8_t, double, (int8_t)(int)(in[i] * 0.5))
KERNEL(float_to_short, int16_t, float, (int16_t)(int)(in[i] * 0.5f))
KERNEL(int_to_byte, uint8_t, uint32_t, in[i])
KERNEL(int_to_short, uint16_t, uint32_t, in[i])
KERNEL(short_to_byte, uint8_t, uint16_t, in[i] + 1)
KERNEL(byte_to_short, int16_t, uint8_t, in[i] * 3)
KERNEL(byte_to_float, float, int8_t, in[i] * 0.5f)
KERNEL(masked, uint32_t, uint32_t, ((in[i] & masks[i]) + 1) * 3 ^ 5)
KERNEL(reversed, int8_t, float, (int8_t)(int)(in[COUNT - 1 - i] * 0.5f))

APART void subtract(uint32_t *restrict out, const uint32_t *a, const uint32_t *b) {
    for (int i = 0; i < COUNT; i++)
        out[i] = ((a[i] - b[i]) * 3 + 1) ^ 5;
}

/* x - x is defined, and x - ~x is not, though the shadows of the operands are alike. */
static void twins(void) {
    uint32_t *a = malloc(4 * COUNT), *b = malloc(4 * COUNT), *out = malloc(4 * COUNT);
    for (int i = 0; i < COUNT; i++)
        b[i] = a[i] ^ masks[i];
    subtract(out, a, b);
    log_elements("twins", (char *)out, 4);
}

APART void scale(float *values) {
    for (int i = 0; i < COUNT; i++)
        values[i] = (values[i] * 0.5f + 1) / 3;
}

static void in_place(void) {
    float *values = make_input(4);
    scale(values);
    scale(values);
    log_elements("in_place", (char *)values, 4);
}

/* Only `kind` and `key` are written. A key is its record's first place times 7, modulo their number. */
#define SORT(name, ...)                                                                                                \
    typedef struct __VA_ARGS__ name##_record;                                                                          \
    APART void name##_insert(name##_record *records, int end, const name##_record *record) {                           \
        for (; end > 0 && records[end - 1].key > record->key; end--)                                                   \
            records[end] = records[end - 1];                                                                           \
        records[end] = *record;                                                                                        \
    }                                                                                                                  \
    static void name(void) {                                                                                           \
        size_t size = N_RECORDS * sizeof(name##_record);                                                               \
        name##_record *first = malloc(size), *sorted = malloc(size), *copy = malloc(size);                             \
        for (int i = 0; i < N_RECORDS; i++) {                                                                          \
            first[i].kind = 1;                                                                                         \
            first[i].key = i * 7 % N_RECORDS;                                                                          \
            name##_insert(sorted, i, &first[i]);                                                                       \
        }                                                                                                              \
        memcpy(copy, sorted, size);                                                                                    \
        log_bits(#name, copy, size);                                                                                   \
        for (int first_place = 1; first_place < N_RECORDS; first_place += 99)                                          \
            log_byte(&copy[first_place * 7 % N_RECORDS].last);                                                         \
    }

/* clang-format off */
SORT(sort_6, { char kind; short key; char last; })
SORT(sort_12, { char kind; int key; char last; })
SORT(sort_40, { char kind; double key; short channel; long payload; char last; })
SORT(sort_41, __attribute__((packed)) { char kind; int key; char name[35]; char last; })
/* clang-format on */

typedef struct {
    int written, unwritten;
} Pair;

APART void copy_pair(Pair *to, const Pair *from) {
    *(volatile uint64_t *)to = *(const volatile uint64_t *)from;
}

APART void usual_caller(Pair *to, const Pair *from) {
    copy_pair(to, from);
    to->written = 1;
}

APART void rare_caller(Pair *to, const Pair *from) {
    copy_pair(to, from);
    to->written = 2;
}

/* The two callers' frames lie at the same place. */
static void callers(void) {
    Pair *from = malloc(1000 * sizeof *from), *to = malloc(1000 * sizeof *to);
    for (int i = 0; i < 1000; i++)
        (i == 900 ? rare_caller : usual_caller)(&to[i], &from[i]);
    log_bits("callers", to, 1000 * sizeof *to);
    for (int i = 899; i <= 901; i++)
        log_byte(&to[i].unwritten);
}

/* The load's guard fails after the register has been zeroed, and the instruction starts again. */
static void one_double(void) {
    double *from = malloc(1000), *to = malloc(16);
    __asm__ volatile("movups (%0), %%xmm0; movsd 40(%0), %%xmm0; movups %%xmm0, (%1)"
                     :
                     : "r"(from), "r"(to)
                     : "xmm0", "memory");
    log_bits("one_double", to, 16);
    log_byte(&to[0]);
    log_byte(&to[1]);
}

int main(void) {
    void (*const volatile scenarios[])(void) = {
        float_to_byte, double_to_byte, float_to_short, int_to_byte, int_to_short, short_to_byte,
        byte_to_short, byte_to_float,  masked,         reversed,    twins,        in_place,
        sort_6,        sort_12,        sort_40,        sort_41,     callers,      one_double};
    memset(masks, 0xFF, sizeof masks);
    masks[11002] = 0;
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++)
        scenarios[i]();
}
