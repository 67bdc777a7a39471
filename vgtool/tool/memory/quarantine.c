#include "memory/quarantine.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "base/checks.h"

enum {
    USUAL_MOST_BYTES = 1 << 20,
    /* Memcheck's defaults, for the checks that take its place. The search for leaks needs them too: a pointer that is
       left to a freed block would keep the next block there from counting as lost. */
    THOROUGH_MOST_BYTES = 20000000,
    THOROUGH_BIG_BLOCK_BYTES = 1000000,
    MOST_BLOCKS = 1 << 20,
    LEAST_BLOCK_BYTES = 16,
};

/* Oldest first. */
typedef struct {
    struct {
        Addr start;
        SizeT bytes;
    } * blocks;
    SizeT capacity; /* a power of two */
    SizeT first, length;
} FreedQueue;

Long quarantine_most_bytes = -1, quarantine_big_block_bytes = -1;

static FreedQueue small, big;
static SizeT bytes_held;
static Bool is_thorough;
static void (*release_block)(Addr start);

static FreedQueue new_queue(SizeT least_block_bytes) {
    FreedQueue queue = {.capacity = 1};
    while (queue.capacity < MOST_BLOCKS && queue.capacity < (SizeT)quarantine_most_bytes / least_block_bytes)
        queue.capacity *= 2;
    queue.blocks = VG_(malloc)("undefgrind.quarantine", queue.capacity * sizeof *queue.blocks);
    return queue;
}

void quarantine_init(void (*release)(Addr start)) {
    release_block = release;
    is_thorough = check_is_on(CHECK_BOUNDS) || check_is_on(CHECK_LEAKS);
    if (quarantine_most_bytes < 0)
        quarantine_most_bytes = is_thorough ? THOROUGH_MOST_BYTES : USUAL_MOST_BYTES;
    if (quarantine_big_block_bytes < 0)
        quarantine_big_block_bytes = is_thorough ? THOROUGH_BIG_BLOCK_BYTES : 0;
    small = new_queue(LEAST_BLOCK_BYTES);
    big = new_queue(VG_MAX(quarantine_big_block_bytes, LEAST_BLOCK_BYTES));
}

static inline void release_oldest(FreedQueue *queue) {
    Addr start = queue->blocks[queue->first].start;
    bytes_held -= queue->blocks[queue->first].bytes;
    queue->first = (queue->first + 1) & (queue->capacity - 1);
    queue->length--;
    release_block(start);
}

static inline void make_room(FreedQueue *queue, SizeT bytes) {
    while (queue->length > 0 && bytes_held + bytes > (SizeT)quarantine_most_bytes)
        release_oldest(queue);
}

void quarantine_add(Addr start, SizeT size, SizeT capacity) {
    /* Memcheck counts only what the client asked for. */
    SizeT bytes = is_thorough ? VG_MAX(size, LEAST_BLOCK_BYTES) : capacity;
    FreedQueue *queue = size >= (SizeT)quarantine_big_block_bytes ? &big : &small;
    make_room(&big, bytes);
    if (queue == &small)
        make_room(&small, bytes);
    if (queue->length == queue->capacity)
        release_oldest(queue);
    SizeT last = (queue->first + queue->length++) & (queue->capacity - 1);
    queue->blocks[last].start = start;
    queue->blocks[last].bytes = bytes;
    bytes_held += bytes;
}

void quarantine_empty(void) {
    while (big.length > 0)
        release_oldest(&big);
    while (small.length > 0)
        release_oldest(&small);
}
