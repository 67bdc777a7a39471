/* A program with mapped pages that fault: those past a file's end, or guard pages. The second argument says which. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#include "scenarios.h"

enum { PAGE = 4096, GOOD_BYTES = 2 * PAGE, ALL_BYTES = 4 * PAGE, GUARD_INSTALL = 102, GUARD_REMOVE = 103 };

static int file = -1;
static char *hole; /* the first byte that faults */

static void make_hole(void) {
    if (strcmp(arguments[2], "file") == 0) {
        file = memfd_create("short", 0);
        CHECK(ftruncate(file, GOOD_BYTES) == 0);
    }
    int flags = file >= 0 ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS;
    hole = (char *)mmap(NULL, ALL_BYTES, PROT_READ | PROT_WRITE, flags, file, 0) + GOOD_BYTES;
    if (file < 0 && madvise(hole, PAGE, GUARD_INSTALL) != 0)
        exit(77);
}

static void fill_hole(int signal, siginfo_t *info, void *context) {
    CHECK(signal == (file >= 0 ? SIGBUS : SIGSEGV) && (size_t)((char *)info->si_addr - hole) < PAGE);
    CHECK((file >= 0 ? ftruncate(file, ALL_BYTES) : madvise(hole, PAGE, GUARD_REMOVE)) == 0);
    CHECK(write(1, "fault\n", 6) == 6);
}

static void fill_hole_on_fault(void) {
    struct sigaction action = {.sa_sigaction = fill_hole, .sa_flags = SA_SIGINFO};
    CHECK(sigaction(SIGBUS, &action, NULL) == 0 && sigaction(SIGSEGV, &action, NULL) == 0);
}

/* The side that is not taken would read, write or run the hole. */
__attribute__((noinline)) static int branch(volatile char *bad, int *unset) {
    int sum = 0;
    if (unset[0] == 0x5EED5EED) // USE
        sum += *bad;
    if (unset[1] == 0x5EED5EED)
        *bad = 1;
    if (unset[2] == 0x5EED5EED)
        sum += ((int (*)(void))bad)();
    return sum;
}

static void untaken_sides(void) {
    make_hole();
    int *volatile unset = malloc(3 * sizeof(int));
    CHECK(branch(hole, unset) == 0);
}

static void requests(void) {
    char bytes[16] = {0};
    make_hole();
    CHECK(VALGRIND_GET_VBITS(bytes, hole - 8, sizeof bytes) == 3);
    CHECK(VALGRIND_SET_VBITS(bytes, hole - 8, sizeof bytes) == 3);
    CHECK(VALGRIND_GET_VBITS(bytes, hole - 16, sizeof bytes) == 1);
}

static void endless_path(void) {
    make_hole();
    CHECK(access(memset(hole - 8, 'a', 8), F_OK) == -1);
}

/* Code without unwinding rules, whose frame pointer is not one, allocates on a stack just below the hole. */
__asm__("allocate_with: push %rbp; push %rbx; mov %rsp, %rbx; mov %rdi, %rsp; mov %rsi, %rbp; mov $8, %edi\n"
        "call malloc@PLT; mov %rbx, %rsp; pop %rbx; pop %rbp; ret");
void *allocate_with(char *sp, char *fp);

static void unwinding(void) {
    free(malloc(1));
    make_hole();
    CHECK(allocate_with(hole - 64, hole + 64) != NULL);
}

static void resumed_move(void) {
    volatile size_t size = PAGE;
    make_hole();
    fill_hole_on_fault();
    char *to = hole - PAGE;
    for (int i = 0; i < PAGE; i++)
        to[i] = i % 251;
    memmove(to, to + 100, size);
    for (int i = 0; i < PAGE; i++)
        CHECK(to[i] == (i + 100 < PAGE ? (char)((i + 100) % 251) : 0));
}

static void resumed_fill(void) {
    volatile size_t size = 2 * PAGE;
    make_hole();
    fill_hole_on_fault();
    memset(hole - PAGE, 7, size);
    CHECK(hole[-PAGE] == 7 && hole[PAGE - 1] == 7);
}

SCENARIOS(SCENARIO(untaken_sides), SCENARIO(requests), SCENARIO(endless_path), SCENARIO(unwinding),
          SCENARIO(resumed_move), SCENARIO(resumed_fill))
