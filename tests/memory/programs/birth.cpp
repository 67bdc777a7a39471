// Prints the definedness of new memory from every source, as runs such as "4 defined, 12 undefined".
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <new>

#include <alloca.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

constexpr size_t PAGE = 4096, MIB = 1 << 20;
static unsigned char bits[40 * MIB];

static void print_runs(const char *name, size_t size) {
    std::printf("%s:", name);
    for (size_t start = 0, end; start < size; start = end) {
        for (end = start; end + PAGE < size && std::memcmp(bits + end, bits + end + 1, PAGE) == 0;)
            end += PAGE;
        while (end < size && bits[end] == bits[start])
            end++;
        const char *state = bits[start] == 0 ? "defined" : bits[start] == 0xFF ? "undefined" : "mixed";
        std::printf("%s %zu %s", start ? "," : "", end - start, state);
    }
    std::puts("");
}

static void show(const char *name, const void *memory, size_t size) {
    if (VALGRIND_GET_VBITS(memory, bits, size) == 1)
        print_runs(name, size);
}

static char *written(void *memory, size_t size) {
    return static_cast<char *>(std::memset(memory, 1, size));
}

static char *map(size_t size, void *at = nullptr) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0);
    return static_cast<char *>(mmap(at, size, PROT_READ | PROT_WRITE, flags, -1, 0));
}

static char *undefined_pages(size_t size) {
    char *pages = map(size);
    VALGRIND_MAKE_MEM_UNDEFINED(pages, size);
    return pages;
}

static void heap() {
    std::align_val_t alignment{128};
    void *aligned = nullptr;
    show("malloc", malloc(13), 13);
    show("new", operator new(13), 13);
    show("new[]", operator new[](13), 13);
    show("nothrow new", operator new(13, std::nothrow), 13);
    show("nothrow new[]", operator new[](13, std::nothrow), 13);
    show("aligned new", operator new(128, alignment), 128);
    show("aligned new[]", operator new[](128, alignment), 128);
    show("aligned nothrow new", operator new(128, alignment, std::nothrow), 128);
    show("aligned_alloc", aligned_alloc(64, 128), 128);
    show("memalign", memalign(PAGE, 13), 13);
    show("valloc", valloc(13), 13);
    show("pvalloc", pvalloc(13), PAGE);
    if (posix_memalign(&aligned, 256, 13) == 0)
        show("posix_memalign", aligned, 13);
    show("calloc", calloc(13, 1), 13);
    show("realloc of nothing", realloc(nullptr, 13), 13);
    show("realloc to more", realloc(written(malloc(8), 5), 13), 13);
    show("realloc to less and more", realloc(realloc(written(malloc(16), 16), 5), 13), 13);
    show("reallocarray of nothing", reallocarray(nullptr, 13, 1), 13);
    show("reallocarray", reallocarray(calloc(1, 5), 13, 1), 13);
}

static void large_blocks() {
    char *block = static_cast<char *>(malloc(36 * MIB));
    block[20 * MIB + 1] = 0;
    show("large malloc", block, 36 * MIB);
    block = static_cast<char *>(realloc(block, 40 * MIB));
    show("large realloc", block, 40 * MIB);
    free(block);
    show("large calloc", calloc(36, MIB), 36 * MIB);
}

static void mappings() {
    show("brk", sbrk(100), 100);
    show("mmap", map(PAGE), PAGE);
    show("mmap over undefined", map(PAGE, undefined_pages(2 * PAGE)), 2 * PAGE);
    show("mremap", mremap(written(undefined_pages(PAGE), 5), PAGE, 64 * PAGE, MREMAP_MAYMOVE), 2 * PAGE);

    char *pages = undefined_pages(2 * PAGE);
    madvise(pages, PAGE, MADV_DONTNEED);
    show("MADV_DONTNEED", pages, 2 * PAGE);

    pages = written(undefined_pages(PAGE), 5);
    mprotect(pages, PAGE, PROT_READ);
    show("mprotect", pages, PAGE);

    pages = static_cast<char *>(mmap(nullptr, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages, PAGE, PROT_READ);
    show("committed reservation", pages, PAGE);

    int id = shmget(IPC_PRIVATE, PAGE, 0600);
    show("shmat", shmat(id, nullptr, 0), PAGE);
    shmctl(id, IPC_RMID, nullptr);
}

static void kernel() {
    int ends[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    show("socketpair", ends, sizeof ends);

    char *buffer = static_cast<char *>(malloc(13));
    write(ends[0], "hello", 5);
    read(ends[1], buffer, 13);
    show("short read", buffer, 13);

    buffer = static_cast<char *>(malloc(13));
    read(-1, buffer, 13);
    show("failed read", buffer, 13);

    iovec parts[] = {{buffer, 2}, {buffer + 6, 7}};
    write(ends[0], "hello", 5);
    readv(ends[1], parts, 2);
    show("readv", buffer, 13);

    struct stat status;
    fstat(ends[0], &status);
    show("fstat", &status.st_size, sizeof status.st_size);
}

template <size_t size> static void frame(const char *name) {
    char local[size];
    if (name)
        show(name, local, size);
    written(local, size);
}

// Calls nothing, so its array lies below the stack pointer.
static void leaf(unsigned char *copy) {
    volatile unsigned char local[32];
    for (int i = 0; i < 32; i++) {
        copy[i] = local[i];
        local[i] = 1;
    }
}

static void stack(size_t size) {
    frame<24>(nullptr);
    frame<24>("frame");
    frame<100000>(nullptr);
    frame<100000>("large frame");

    unsigned char copy[32];
    leaf(copy);
    leaf(copy);
    show("red zone", copy, sizeof copy);

    for (const char *name : {"first array", "array of variable length"}) {
        char array[size];
        show(name, array, size);
        written(array, size);
    }
    show("alloca", alloca(size), size);
}

int main() {
    static char zeros[13];
    show("static", zeros, 13);
    heap();
    large_blocks();
    mappings();
    kernel();
    stack(200);
}
