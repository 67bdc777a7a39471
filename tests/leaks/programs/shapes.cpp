/* Leaves blocks of each kind of leak behind. A marker names what the block on its line must be called at exit. */
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#define STEP __attribute__((noinline)) static void
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

struct Node {
    Node *next;
    long payload[3];
};
struct Counted {
    ~Counted() {
        KEEP(this);
    }
    int value;
};
struct Left {
    virtual ~Left() {}
    long left;
};
struct Right {
    virtual ~Right() {}
    long right;
};
struct Both : Left, Right {};

static void *volatile kept[32];
static int n_kept;
static void keep(void *pointer) {
    kept[n_kept++] = pointer;
}

static void *map(size_t size, int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, int fd = -1) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, fd, 0);
    if (start == MAP_FAILED)
        abort();
    return start;
}

STEP chains() {
    void **root = (void **)malloc(101); // reachable: from a global
    *root = malloc(102);                // reachable: from a reachable block
    keep(root);
    char **inside = (char **)malloc(103); // possible: by its inside
    *inside = (char *)malloc(104);        // possible: from a possibly lost block
    keep(inside + 5);
    char **lost = (char **)malloc(105); // definite: plain
    *lost = (char *)malloc(106) + 9;    // indirect: by its inside
    KEEP(lost);
    keep((char *)malloc(112) + 112); // definite: past its end
    keep(malloc(0));                 // reachable: empty
    KEEP(malloc(0));                 // definite: empty
}

STEP later_holder() {
    void **first = (void **)malloc(107);  // indirect: older than its holder
    *first = malloc(108);                 // indirect: through the older block
    void **holder = (void **)malloc(109); // definite: younger than what it holds
    *holder = first;
    KEEP(holder);
}

STEP ring() {
    void **oldest = (void **)malloc(900); // definite: oldest of a ring
    void **other = (void **)malloc(20);   // indirect: rest of a ring
    *oldest = other;
    *other = oldest;
    KEEP(oldest);
}

STEP long_list() {
    Node *head = NULL;
    for (int i = 0; i < 100000; i++) {
        Node *node = new Node; // definite: head of a list, indirect: rest of a list
        node->next = head;
        head = node;
    }
    KEEP(head);
}

STEP heuristics() {
    keep(new Counted[3]);             // reachable: newarray
    keep((Right *)new Both);          // reachable: multipleinheritance
    long *sized = (long *)malloc(48); // reachable: length64
    sized[0] = 40;
    keep(sized + 1);
    long *string = (long *)malloc(24 + 11); // reachable: stdstring
    string[0] = 5, string[1] = 10, string[2] = 0;
    keep(string + 3);
    long *unsized = (long *)malloc(48); // possible: wrong length
    unsized[0] = 7;
    keep(unsized + 1);
}

STEP no_pointers() {
    static void *volatile undefined;
    undefined = malloc(113); // definite: from an undefined word
    VALGRIND_MAKE_MEM_UNDEFINED(&undefined, sizeof undefined);
    void **freed = (void **)malloc(16);
    *freed = malloc(114); // definite: from a freed block
    KEEP(freed);
    keep(freed);
    free(freed);
    alignas(8) static char bytes[16];
    void *block = malloc(115); // definite: from an unaligned word
    memcpy(bytes + 1, &block, sizeof block);
    KEEP(bytes);
}

STEP mappings() {
    const size_t huge = 64 << 20;
    ((void **)map(huge))[huge / 16] = malloc(116);                             // reachable: from a large mapping
    ((void **)map(huge, MAP_SHARED | MAP_ANONYMOUS))[huge / 16] = malloc(117); // reachable: from a shared mapping
    void **large = (void **)malloc(huge);                                      // reachable: large
    large[huge / 8 - 1] = malloc(118);                                         // reachable: from a large block
    keep(large);
    void **zeros = (void **)map(4096, MAP_PRIVATE, open("/dev/zero", O_RDWR));
    *zeros = malloc(119); // reachable: from /dev/zero
    void **closed = (void **)map(4096);
    *closed = malloc(120); // definite: from a page without access
    mprotect(closed, 4096, PROT_NONE);
    void **frozen = (void **)map(4096);
    *frozen = malloc(121); // definite: from a read-only page
    mprotect(frozen, 4096, PROT_READ);

    int file = fileno(tmpfile());
    if (ftruncate(file, 4096) != 0)
        abort();
    *(void **)map(3 * 4096, MAP_SHARED, file) = malloc(122); // reachable: from a file that ends early
    void **guarded = (void **)aligned_alloc(4096, 3 * 4096); // reachable: with a guard page
    guarded[1024] = malloc(123);                             // reachable: from behind a guard page
    mprotect(guarded + 512, 4096, PROT_NONE);
    keep(guarded);
}

STEP own_allocators() {
    char *arena = (char *)malloc(4000);
    VALGRIND_MALLOCLIKE_BLOCK(arena + 64, 124, 0, 0);  // reachable: MALLOCLIKE
    VALGRIND_MALLOCLIKE_BLOCK(arena + 256, 125, 0, 0); // definite: MALLOCLIKE
    VALGRIND_MALLOCLIKE_BLOCK(arena + 512, 126, 0, 0); // indirect: MALLOCLIKE
    VALGRIND_MALLOCLIKE_BLOCK(arena + 768, 127, 0, 0);
    VALGRIND_FREELIKE_BLOCK(arena + 768, 0);
    *(void **)(arena + 256) = arena + 512;
    keep(arena + 64);

    static char pool;
    char *space = (char *)map(4096);
    VALGRIND_CREATE_MEMPOOL(&pool, 0, 0);
    VALGRIND_MEMPOOL_ALLOC(&pool, space + 64, 128);  // reachable: pool
    VALGRIND_MEMPOOL_ALLOC(&pool, space + 256, 129); // definite: pool
    VALGRIND_MEMPOOL_ALLOC(&pool, space + 512, 130); // reachable: from a chunk in a mapping
    *(void **)(space + 256) = space + 512;
    keep(space + 64);
}

/* Leaves the pointer far below the stack pointer. */
STEP bury(void *pointer) {
    void *volatile deep[2000];
    deep[0] = pointer;
}

static sem_t started;

static void *still_running(void *) {
    bury(malloc(131));                  // definite: from a running thread's dead stack
    void *volatile local = malloc(132); // reachable: from a running thread's stack
    sem_post(&started);
    for (;;)
        pause();
}

static void *in_register(void *) {
    register void *held __asm__("r14") = malloc(133); // reachable: from a running thread's register
    sem_post(&started);
    for (;;) {
        __asm__ volatile("" : "+r"(held));
        pause();
    }
}

static void *joined(void *) {
    bury(malloc(134)); // definite: from an ended thread's stack
    return NULL;
}

STEP threads() {
    pthread_t thread;
    sem_init(&started, 0, 0);
    pthread_create(&thread, NULL, still_running, NULL);
    pthread_create(&thread, NULL, in_register, NULL);
    sem_wait(&started);
    sem_wait(&started);
    pthread_attr_t attributes; /* the C library does not unmap a stack that it was given */
    char *stack = (char *)map(1 << 20);
    mprotect(stack, 4096, PROT_NONE);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack + 4096, (1 << 20) - 4096);
    pthread_create(&thread, &attributes, joined, NULL);
    pthread_join(thread, NULL);
}

int main() {
    chains();
    later_holder();
    ring();
    long_list();
    heuristics();
    no_pointers();
    mappings();
    own_allocators();
    threads();
    bury(malloc(135));                  // definite: from the dead stack
    void *volatile local = malloc(136); // reachable: from the stack that calls exit
    exit(0);
}
