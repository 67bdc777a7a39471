#include "memory/quarantine.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "base/checks.h"

enum {
    USUAL_MOST_BYTES = 1 << 20,
    /* For --check=bounds, and for --check=leaks, where a pointer that is left to a freed block would keep the next
       block there from counting as lost. With its shadow, this takes about as much memory as Memcheck's 20 MB do. */
    THOROUGH_MOST_BYTES = 8000000,
    THOROUGH_BIG_BLOCK_BYTES = 1000000,
    LEAST_BLOCK_BYTES = 16,
    FIRST_CAPACITY = 256,
};

typedef struct {
    Addr start;
    SizeT bytes;
} FreedBlock;

/* A ring, oldest first. */
typedef struct {
    FreedBlock *blocks;
    SizeT capacity; /* a power of two */
    SizeT first, length;
    SizeT *bytes_held; /* by this queue, and by any that shares its limit */
} FreedQueue;

Long quarantine_most_bytes = -1, quarantine_big_block_bytes = -1;

/* In a thorough run, blocks whose pages have been given back have a limit of their own. They cost little, and once they
   leave, a late access ends the program. */
static SizeT bytes_with_pages, bytes_without_pages;
static FreedQueue small = {.bytes_held = &bytes_with_pages}, big = {.bytes_held = &bytes_with_pages};
static FreedQueue pageless = {.bytes_held = &bytes_without_pages};
static Bool is_thorough;
static void (*release_block)(Addr start);

static void grow(FreedQueue *queue) {
    SizeT capacity = queue->capacity != 0 ? 2 * queue->capacity : FIRST_CAPACITY;
    FreedBlock *blocks = VG_(malloc)("undefgrind.quarantine", capacity * sizeof *blocks);
    for (SizeT i = 0; i < queue->length; i++)
        blocks[i] = queue->blocks[(queue->first + i) & (queue->capacity - 1)];
    VG_(free)(queue->blocks);
    *queue = (FreedQueue){blocks, capacity, 0, queue->length, queue->bytes_held};
}

void quarantine_init(void (*release)(Addr start)) {
    release_block = release;
    is_thorough = check_is_on(CHECK_BOUNDS) || check_is_on(CHECK_LEAKS);
    if (quarantine_most_bytes < 0)
        quarantine_most_bytes = is_thorough ? THOROUGH_MOST_BYTES : USUAL_MOST_BYTES;
    if (quarantine_big_block_bytes < 0)
        quarantine_big_block_bytes = is_thorough ? THOROUGH_BIG_BLOCK_BYTES : 0;
}

static inline void release_oldest(FreedQueue *queue) {
    Addr start = queue->blocks[queue->first].start;
    *queue->bytes_held -= queue->blocks[queue->first].bytes;
    queue->first = (queue->first + 1) & (queue->capacity - 1);
    queue->length--;
    release_block(start);
}

static inline void make_room(FreedQueue *queue, SizeT bytes) {
    while (queue->length > 0 && *queue->bytes_held + bytes > (SizeT)quarantine_most_bytes)
        release_oldest(queue);
}

/* A thorough run counts only what the client asked for, as Memcheck does. Of a block whose pages have been given back,
   no more than a bit for each byte is left. */
static inline SizeT counted_bytes(const BlockExtent *block, Bool has_pages) {
    if (!is_thorough)
        return block->capacity;
    return VG_MAX(has_pages ? block->size : block->size / 8, LEAST_BLOCK_BYTES);
}

void quarantine_add(const BlockExtent *block, Bool has_pages) {
    SizeT bytes = counted_bytes(block, has_pages);
    FreedQueue *queue = block->size >= (SizeT)quarantine_big_block_bytes ? &big : &small;
    if (is_thorough && !has_pages)
        queue = &pageless;
    if (queue == &small)
        make_room(&big, bytes);
    make_room(queue, bytes);
    if (UNLIKELY(queue->length == queue->capacity))
        grow(queue);
    queue->blocks[(queue->first + queue->length++) & (queue->capacity - 1)] = (FreedBlock){block->start, bytes};
    *queue->bytes_held += bytes;
}

void quarantine_empty(void) {
    FreedQueue *const queues[] = {&pageless, &big, &small};
    for (UInt i = 0; i < sizeof queues / sizeof *queues; i++)
        while (queues[i]->length > 0)
            release_oldest(queues[i]);
}
