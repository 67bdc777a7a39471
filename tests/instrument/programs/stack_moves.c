/* Unusual moves of the stack pointer. Prints whether the memory that each one exposes or passes over is defined. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <valgrind/memcheck.h>

#define NOINLINE __attribute__((noinline))
#define KIB 1024

static const char *scenario;
void *volatile sink;

NOINLINE static void show(const char *name, const void *byte) {
    unsigned char bits;
    if (VALGRIND_GET_VBITS(byte, &bits, 1) == 1)
        printf("%s: %s\n", name, bits ? "undefined" : "defined");
}

/* Each function pushes its argument, and returns a word of the stack. */
#define FUNCTION(name, body)                                                                                           \
    long name(long);                                                                                                   \
    __asm__(".text; .type " #name ",@function; " #name ": push %rdi; " body "; .size " #name ",.-" #name)
#define NEW_BLOCK "lea 1f(%rip),%rdx; push %rdx; mov (%rsp),%rdx; add $8,%rsp; jmp *%rdx; 1: "
#define TAKE_BACK "sub $8,%rsp; mov (%rsp),%rax; add $8,%rsp; ret"

FUNCTION(pop_unpop, "pop %rcx; " TAKE_BACK);
FUNCTION(pop_store_unpop, NEW_BLOCK "pop %rcx; mov %rcx,sink(%rip); " TAKE_BACK);
FUNCTION(add_store_unpop, "add $8,%rsp; mov %rdi,sink(%rip); " TAKE_BACK);
FUNCTION(pop_jump_unpop, "pop %rcx; jmp 1f; ud2; 1: " TAKE_BACK);
FUNCTION(pop_branch_unpop, "pop %rcx; test %rcx,%rcx; jnz 1f; ud2; 1: " TAKE_BACK);
FUNCTION(pop_read_zone, "pop %rcx; mov -8(%rsp),%rax; ret");
FUNCTION(nothing, "pop %rcx; ret");
FUNCTION(call_pop_unpop, "call nothing; pop %rcx; " TAKE_BACK);
FUNCTION(beyond_the_popped, "call nothing; pop %rcx; sub $16,%rsp; mov (%rsp),%rax; add $16,%rsp; ret");
FUNCTION(zone_beyond_the_popped, "pop %rcx; mov -16(%rsp),%rax; ret");
FUNCTION(tail_call, "pop %rcx; jmp callee");
FUNCTION(tail_call_without_symbol, "add $8,%rsp; jmp .Lnameless");
__asm__(".type callee,@function; callee: " TAKE_BACK "; .size callee,.-callee; .Lnameless: " TAKE_BACK);

#define SHOW_RESULT(function)                                                                                          \
    do {                                                                                                               \
        nothing(1);                                                                                                    \
        volatile long result = function(1);                                                                            \
        show(#function, (const void *)&result);                                                                        \
    } while (0)

NOINLINE static void array_of(size_t size) {
    volatile size_t hidden = size;
    char array[hidden];
    show(scenario, array + size / 2);
    memset(sink = array, 1, size);
    __asm__ volatile("" ::: "memory");
}

static void large_array(void) {
    array_of(3072 * KIB);
}

static void small_array(void) {
    array_of(8 * KIB);
}

static void *thread_main(void *unused) {
    large_array();
    return unused;
}

static void run_in_context(char *stack, size_t size) {
    static ucontext_t caller, fiber;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    fiber.uc_link = &caller;
    makecontext(&fiber, large_array, 0);
    swapcontext(&caller, &fiber);
}

NOINLINE static void run_on(char *top, void (*body)(void)) {
    volatile size_t distance = (char *)__builtin_frame_address(0) - top;
    char gap[distance];
    sink = gap;
    body();
    sink = NULL;
}

enum { STACK = 64 * KIB, MARGIN = 256 };
static char *low_stack;

static void idle(void) {}

static void go_low(void) {
    run_on(low_stack + STACK - MARGIN, idle);
}

static void switch_over(const char *name, char *low, char *data, char *high) {
    *data = 1;
    low_stack = low;
    run_on(high + STACK - MARGIN, go_low);
    show(name, data);
}

static void switch_within(const char *name, char *arena) {
    switch_over(name, arena, arena + STACK, arena + 2 * STACK);
}

static char *map(size_t size) {
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static int by_address(const void *a, const void *b) {
    return *(char *const *)a < *(char *const *)b ? -1 : 1;
}

int main(void) {
    SHOW_RESULT(pop_unpop);
    SHOW_RESULT(pop_store_unpop);
    SHOW_RESULT(add_store_unpop);
    SHOW_RESULT(pop_jump_unpop);
    SHOW_RESULT(pop_branch_unpop);
    SHOW_RESULT(pop_read_zone);
    SHOW_RESULT(call_pop_unpop);
    SHOW_RESULT(beyond_the_popped);
    SHOW_RESULT(zone_beyond_the_popped);
    SHOW_RESULT(tail_call);
    SHOW_RESULT(tail_call_without_symbol);

    scenario = "array on a mapped stack";
    run_in_context(map(4096 * KIB), 4096 * KIB);
    scenario = "array on a heap stack";
    run_in_context(calloc(4096, KIB), 4096 * KIB);

    static char arena[3 * STACK];
    char *blocks[] = {malloc(STACK), malloc(STACK), malloc(STACK)};
    qsort(blocks, 3, sizeof *blocks, by_address);
    switch_over("switch between blocks", blocks[0], blocks[1], blocks[2]);
    switch_within("switch within static data", arena);
    switch_within("switch within a block", malloc(3 * STACK));
    switch_within("switch within a mapping", map(3 * STACK));

    scenario = "array on the main stack";
    large_array();
    scenario = "array on a thread's stack";
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 4096 * KIB);
    pthread_create(&thread, &attributes, thread_main, NULL);
    pthread_join(thread, NULL);
    scenario = "array on a registered stack";
    char *stack = map(4096 * KIB);
    VALGRIND_STACK_REGISTER(stack, stack + 4096 * KIB - 1);
    run_on(stack + 4096 * KIB - MARGIN, large_array);
    scenario = "small array in a coroutine";
    run_on(map(STACK) + STACK - MARGIN, small_array);
}
