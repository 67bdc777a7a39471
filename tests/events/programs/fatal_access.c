/* Each scenario ends with a fault. */
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct node {
    struct node *next;
    int count;
};

static struct node *volatile null_node, *volatile garbage = (struct node *)0xdeadbeefdeadbeef;
static volatile long far = 1L << 36;
static sigjmp_buf escape;

static void on_fault(int number) {
    siglongjmp(escape, number);
}

static int recurse(int depth) {
    volatile char frame[512];
    frame[0] = (char)depth;
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

int main(int argc, char **argv) {
    const char *scenario = argv[argc - 1];
    if (strcmp(scenario, "null") == 0)
        exit(null_node->count); // USE null
    if (strcmp(scenario, "garbage") == 0)
        garbage->next = NULL; // USE garbage
    if (strcmp(scenario, "far") == 0) {
        int *cells = calloc(8, sizeof *cells);
        cells[far] = 1; // USE far
        __asm__ volatile("" : : "r"(cells) : "memory");
    }
    if (strcmp(scenario, "unmapped") == 0) {
        char *page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        munmap(page, 4096);
        return *(volatile char *)page; // USE unmapped
    }
    if (strcmp(scenario, "handled") == 0) {
        signal(SIGSEGV, on_fault);
        if (sigsetjmp(escape, 1) == 0)
            return null_node->count;
    }
    return strcmp(scenario, "overflow") == 0 ? recurse(0) : 0;
}
