/* Events that hit code while it is hot. Each scenario prints what it saw, which must be what a native run prints. */
#define _GNU_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>
#include <valgrind/valgrind.h>

#include "assembly.h"

enum { PAGE = 4096, RUNS = 20000, N_PAGES = RUNS * 8 / PAGE + 1 };

/* Overwrites the same registers before and after each access, so that a path need not store them all. */
uint64_t walk(uint64_t *words, long count);
FUNCTION(walk, "xor eax, eax; xor ecx, ecx; xor edx, edx; xor r8d, r8d; xor r9d, r9d; xor r10d, r10d;"
               "1: add r8, 3; lea r9, [r8 + rcx]; mov rdx, [rdi + 8 * rcx]; add r8, r9; xor r9, rdx; add rax, r9;"
               "call 2f; add r10, r8; inc rcx; cmp rcx, rsi; jne 1b; ret;"
               "2: lea r10, [r10 + 2 * r8]; ror r9, 5; mov [rdi + 8 * rcx], r10; add r9, r10; add rax, r9; ret")

static uint64_t seen;
static int n_faults;

/* Lets a page be read at its first fault, and written at its second. A changed register must take effect. */
static void open_page(int number, siginfo_t *info, void *context) {
    (void)number;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    static const int watched[] = {REG_RAX, REG_RCX, REG_RDX, REG_R8, REG_R9, REG_R10};
    seen = seen * 31 + (registers[REG_RIP] - (greg_t)walk);
    for (unsigned i = 0; i < sizeof watched / sizeof *watched; i++)
        seen = seen * 31 + registers[watched[i]];
    registers[REG_R8] += 7;
    mprotect(info->si_addr, PAGE, n_faults++ % 2 == 0 ? PROT_READ : PROT_READ | PROT_WRITE);
}

static void resumed_faults(void) {
    uint64_t *words = mmap(NULL, (size_t)N_PAGES * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_page, .sa_flags = SA_SIGINFO}, NULL);
    uint64_t result = walk(words, RUNS);
    printf("resumed_faults %d %lx %lx\n", n_faults, seen, result);
}

uint64_t divide_down(long from);
FUNCTION(divide_down, "xor r8d, r8d; 1: add r8, rdi; mov rax, r8; xor edx, edx; div rdi; add r8, rax; dec rdi; jmp 1b")

static sigjmp_buf escape;

static void leave_division(int number) {
    siglongjmp(escape, number);
}

/* Valgrind does not promise exact registers at this fault. */
static void division(void) {
    signal(SIGFPE, leave_division);
    if (sigsetjmp(escape, 1) == 0)
        divide_down(RUNS);
    puts("division");
}

/* The core grows the stack at a fault, and goes on in the middle of the path. */
static __attribute__((noinline)) uint64_t descend(uint64_t depth, uint64_t value) { // NOLINT(misc-no-recursion)
    volatile uint64_t kept = value * 3;
    return depth == 0 ? value : descend(depth - 1, value * 5 + depth) * 7 + kept;
}

static void stack_growth(void) {
    printf("stack_growth %lx\n", descend(5UL * RUNS, 1));
}

/* Returns to another place than its call's, once in a while. */
uint64_t stray_returns(long count);
FUNCTION(stray_returns, "xor eax, eax; 1: call 2f; add rax, 100; 3: add rax, rdi; dec rdi; jnz 1b; ret;"
                        "2: test edi, 1023; lea rcx, [rip + 3b]; cmovnz rcx, [rsp]; mov [rsp], rcx; ret")

/* rbx gets the old rsi, and is overwritten on the usual way, so a path does not store it. Only the rare way needs it,
   after the tool's own call for the red zone. */
uint64_t keeps_a_copy(long count, const long *word);
FUNCTION(keeps_a_copy,
         "xor eax, eax; test rdi, rdi; js 2f; push rbp; mov rbp, rsp; push rbx; mov rbx, rsi; sub rsp, 24;"
         "mov rsi, [rsi]; test sil, 1; jz 1f; test edi, 1023; jz 3f; 1: mov rbx, [rbp - 8]; leave; 2: ret;"
         "3: mov rax, rbx; jmp 1b")

static void waiting_register(void) {
    static const long word = 1;
    uint64_t (*volatile ways[2])(long, const long *) = {keeps_a_copy, keeps_a_copy};
    int n_right = 0;
    for (long i = 0; i < RUNS; i++)
        n_right += ways[i % 2](i % 3 == 0 ? -1 : i, &word) == (uint64_t)&word;
    printf("waiting_register %d\n", n_right);
}

static __attribute__((noinline)) long call_often(int (*function)(void)) {
    long sum = 0;
    for (int i = 0; i < RUNS; i++)
        sum += function();
    return sum;
}

static void write_function(unsigned char code[6], int result) {
    code[0] = 0xB8; /* mov eax, result */
    memcpy(code + 1, &result, sizeof result);
    code[5] = 0xC3; /* ret */
}

/* The core trusts code from a file until it is told otherwise, so the caller's path takes that code in. */
static void changed_code(void) {
    enum { ALL_RIGHTS = PROT_READ | PROT_WRITE | PROT_EXEC };
    unsigned char *code = NULL;
    for (int version = 1; version <= 2; version++) {
        FILE *file = tmpfile();
        unsigned char bytes[6];
        write_function(bytes, version);
        fwrite(bytes, sizeof bytes, 1, file);
        fflush(file);
        code = mmap(code, PAGE, ALL_RIGHTS, MAP_PRIVATE, fileno(file), 0);
        printf("mapped_code %ld\n", call_often((int (*)(void))code));
        write_function(code, 10 * version);
        VALGRIND_DISCARD_TRANSLATIONS(code + 2, 1);
        printf("announced_code %ld\n", call_often((int (*)(void))code));
        munmap(code, PAGE);
        fclose(file);
    }
    code = mmap(code, PAGE, ALL_RIGHTS, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int version = 3; version <= 4; version++) {
        write_function(code, version);
        printf("unannounced_code %ld\n", call_often((int (*)(void))code));
    }
}

static volatile sig_atomic_t is_released;

static __attribute__((noinline)) int ask(void) {
    return is_released;
}

static int (*volatile asker)(void) = ask;

static void spin(const char *name) {
    while (!asker())
        continue;
    is_released = 0;
    puts(name);
}

static void release(int number) {
    is_released = number;
}

static void *release_later(void *unused) {
    usleep(30000);
    is_released = 1;
    return unused;
}

/* A path that never tested its time slice would spin for ever. */
static void interruptions(void) {
    signal(SIGALRM, release);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 30000}, NULL);
    spin("signal");
    pthread_t thread;
    pthread_create(&thread, NULL, release_later, NULL);
    spin("thread");
    pthread_join(thread, NULL);
}

/* A prefetch neither faults nor uses its address. */
static void prefetches(void) {
    char *volatile *garbage = malloc(sizeof *garbage);
    for (long i = 0; i < RUNS; i++) {
        __builtin_prefetch((const void *)(i << 48));
        __builtin_prefetch(i > RUNS / 2 ? *garbage : NULL); // NOLINT: garbage on purpose
    }
    free((void *)garbage);
    puts("prefetches");
}

/* The kernel moves a mapping only if all its pages have the same advice. */
static void partly_cleared_mapping(void) {
    volatile size_t size = 16 << 20;
    char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(mapping, 1, size / 2);
    printf("partly_cleared_mapping %d\n", mremap(mapping, size, 4 * size, MREMAP_MAYMOVE) != MAP_FAILED);
}

int main(void) {
    resumed_faults();
    division();
    stack_growth();
    printf("stray_returns %lx\n", stray_returns(RUNS));
    waiting_register();
    changed_code();
    interruptions();
    prefetches();
    partly_cleared_mapping();
    return 0;
}
