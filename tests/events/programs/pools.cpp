// Allocators of the program's own, which hand out memory that was written before.
#include <csetjmp>
#include <cstdio>
#include <cstring>

#define APART __attribute__((noinline))

static char storage[8][64];
static std::jmp_buf escape;
static volatile int sink;

namespace memory {
struct Arena {
    int taken;
    APART void *take(int alignment, unsigned long size);
};

void *Arena::take(int alignment, unsigned long size) {
    sink = alignment + size;
    return storage[taken++];
}
} // namespace memory

extern "C" APART void *slab_small(unsigned long size) {
    if (size == 1)
        std::longjmp(escape, 1);
    return storage[4];
}

// A tail call when it is optimised.
extern "C" APART void *slab_any(unsigned long size) {
    return slab_small(size + sink * 0);
}

extern "C" APART void *late_size(long a, long b, long c, long d, long e, long f, unsigned long size) {
    sink = a + b + c + d + e + f + size;
    return storage[5];
}

memory::Arena arena;

int main(int argc, char **) {
    std::memset(storage, 1, sizeof storage);
    char *member = static_cast<char *>(arena.take(8 * argc, 16 * argc)); // ORIGIN member
    if (member[15])                                                      // USE member
        std::puts("member");
    if (member[16])
        std::puts("past the block");
    if (!setjmp(escape))
        slab_any(argc);
    char *wild = static_cast<char *>(slab_any(8 * argc)); // ORIGIN wildcard
    if (wild[7])                                          // USE wildcard
        std::puts("wildcard");
    char *late = static_cast<char *>(late_size(argc, 2, 3, 4, 5, 6, 24 * argc)); // ORIGIN stack argument
    if (late[23])                                                                // USE stack argument
        std::puts("stack argument");
}
