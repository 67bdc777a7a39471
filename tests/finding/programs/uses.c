/* Each kind of use, and the ways by which an undefined value can reach one. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

typedef int Lanes __attribute__((vector_size(16)));

static volatile long sink;
#define BRANCH_ON(value)                                                                                               \
    if ((value) == 12345)                                                                                              \
    sink++

/* Keeps its value, so that the program goes on as usual, but is undefined. */
#define FORGET(variable) VALGRIND_MAKE_MEM_UNDEFINED(&(variable), sizeof(variable))

static void nothing(void) {}

static void kinds(void) {
    int *numbers = malloc(64); // ORIGIN branch
    BRANCH_ON(numbers[3]);     // USE branch

    volatile long *pointer = &sink;
    FORGET(pointer); // ORIGIN load
    sink = *pointer; // USE load

    pointer = &sink;
    FORGET(pointer); // ORIGIN store
    *pointer = 1;    // USE store

    void (*function)(void) = nothing;
    FORGET(function); // ORIGIN jump
    function();       // USE jump

    long descriptor = -1;
    FORGET(descriptor);             // ORIGIN argument
    syscall(SYS_close, descriptor); // USE argument

    char *message = malloc(20); // ORIGIN buffer
    memset(message, 'x', 7);
    write(open("/dev/null", O_WRONLY), message, 20); // USE buffer

    char *checked = malloc(20); // ORIGIN check
    memset(checked, 'x', 9);
    VALGRIND_CHECK_MEM_IS_DEFINED(checked, 20); // USE check
}

static void copies(void) {
    static long elsewhere[8];
    long *garbage = malloc(64);
    memcpy(elsewhere, garbage, 64);
    memmove(elsewhere + 1, elsewhere, 40);
    elsewhere[0] = garbage[1] * 3 + garbage[2];
    *(double *)elsewhere = ((double *)garbage)[3] / 7;
    free(realloc(garbage, 1000));
}

static void arithmetic(void) {
    int *numbers = malloc(64); // ORIGIN arithmetic
    numbers[0] = 5;
    double result = (numbers[0] * 3 + numbers[6]) / 2.0;
    BRANCH_ON(result); // USE arithmetic

    Lanes *vectors = malloc(64); // ORIGIN lanes
    Lanes sum = vectors[1] + (Lanes){1, 2, 3, 4};
    BRANCH_ON(sum[2]); // USE lanes

    unsigned char *flags = malloc(8); // ORIGIN bits
    flags[5] |= 0xF3;
    BRANCH_ON(flags[5] & 0xF1 ? 12345 : 0);
    BRANCH_ON(flags[5] & 0x04 ? 12345 : 0); // USE bits

    long *counters = malloc(64); // ORIGIN atomic
    __atomic_fetch_add(&counters[2], 0, __ATOMIC_SEQ_CST);
    BRANCH_ON(counters[2]); // USE atomic
}

static void lifetimes(void) {
    int *first = malloc(4000); // ORIGIN reused
    int *kept = calloc(1, 4);
    *kept = first[11]; // COPY reused
    free(first);
    for (int i = 0; i < 20000; i++)
        free(memset(malloc(4000), 0, 4000));
    BRANCH_ON(*kept); // USE reused

    int *block = calloc(16, 4); // ORIGIN freed
    free(block);                // FREE freed
    BRANCH_ON(block[9]);        // USE freed

    int *small = malloc(64); // ORIGIN remapped
    int *pages = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pages[100] = small[4];
    pages = mremap(pages, 4096, 1 << 24, MREMAP_MAYMOVE);
    BRANCH_ON(pages[100]); // USE remapped
}

static void *produce(void *mailbox) {
    int *numbers = malloc(64);    // ORIGIN thread
    *(int *)mailbox = numbers[7]; // COPY thread
    free(numbers);
    return NULL;
}

static void threads(void) {
    pthread_t thread;
    int *mailbox = calloc(1, 4);
    pthread_create(&thread, NULL, produce, mailbox);
    pthread_join(thread, NULL);
    BRANCH_ON(*mailbox); // USE thread
}

/* Leaves garbage in the registers that held defined values, and the reverse. */
static void swap_registers(int number, siginfo_t *info, void *context) {
    BRANCH_ON(number + info->si_pid + ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP]);
    __asm__ volatile("xor %%r8d, %%r8d; pxor %%xmm7, %%xmm7; mov (%0), %%r9" ::"r"(malloc(8)) : "r8", "r9", "xmm7");
}

static void signals(void) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = swap_registers, .sa_flags = SA_SIGINFO}, NULL);
    long *scalars = malloc(64); // ORIGIN signal
    long *vectors = malloc(64); // ORIGIN signal vector
    long after[3], call = SYS_kill;
    __asm__ volatile("mov 16(%1), %%r8; movq 24(%2), %%xmm7; mov $1, %%r9d; syscall; jmp 1f; 1:"
                     "mov %%r8, (%3); movq %%xmm7, 8(%3); mov %%r9, 16(%3)"
                     : "+a"(call)
                     : "r"(scalars), "r"(vectors), "r"(after), "D"((long)getpid()), "S"((long)SIGUSR1)
                     : "r8", "r9", "xmm7", "rcx", "r11", "memory");
    BRANCH_ON(after[0]); // USE signal
    BRANCH_ON(after[1]); // USE signal vector
    BRANCH_ON(after[2]);
}

static void repeats(void) {
    for (int i = 0; i < 50; i++) {
        int *number = malloc(4); // ORIGIN repeated
        BRANCH_ON(*number);      // USE repeated
        BRANCH_ON(*number + 1);
    }
}

int main(void) {
    kinds();
    copies();
    arithmetic();
    lifetimes();
    threads();
    signals();
    repeats();
}
