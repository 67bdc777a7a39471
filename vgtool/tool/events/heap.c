#include "events/heap.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"
#include "pub_tool_replacemalloc.h"
#include "pub_tool_tooliface.h"

#include "base/bytes.h"
#include "base/checks.h"
#include "finding/report.h"
#include "memory/blocks.h"
#include "origin/flow.h"
#include "shadow/shadow.h"
#include "vgcore/allocator.h"

enum { NO_FILL = -1 };

static Int malloc_fill = NO_FILL;
static Int free_fill = NO_FILL;
static Long freelist_bytes = -1; /* unless it is given */

Bool heap_process_option(const HChar *option) {
    return VG_BINT_CLO(option, "--freelist-vol", freelist_bytes, 0, 10LL << 30) ||
           VG_BHEX_CLO(option, "--malloc-fill", malloc_fill, 0, 0xFF) ||
           VG_BHEX_CLO(option, "--free-fill", free_fill, 0, 0xFF) ||
           VG_(replacement_malloc_process_cmd_line_option)(option);
}

/* Its slack is defined, since vector code may read it and then ignore what it read in ways that no rule follows. */
static inline Bool allocate(ThreadId tid, SizeT size, SizeT alignment, BlockExtent *block) {
    if (!blocks_allocate(size, alignment > VG_(clo_alignment) ? alignment : VG_(clo_alignment), trace_of_heap_call(tid),
                         block))
        return False;
    bytes_fill(shadow_bits(block->start + size), 0, block->capacity - size);
    return True;
}

inline void *heap_malloc_aligned(ThreadId tid, SizeT size, SizeT alignment) {
    BlockExtent block;
    if (!allocate(tid, size, alignment, &block))
        return NULL;
    shadow_mark_fresh(block.start, size);
    if (UNLIKELY(malloc_fill != NO_FILL))
        bytes_fill((void *)block.start, malloc_fill, size);
    return (void *)block.start;
}

void *heap_malloc(ThreadId tid, SizeT size) {
    return heap_malloc_aligned(tid, size, BLOCK_ALIGNMENT);
}

void *heap_calloc(ThreadId tid, SizeT count, SizeT size) {
    SizeT total;
    BlockExtent block;
    if (__builtin_mul_overflow(count, size, &total) || !allocate(tid, total, BLOCK_ALIGNMENT, &block))
        return NULL;
    if (!block.is_zero)
        bytes_fill((void *)block.start, 0, total);
    shadow_mark_defined(block.start, total);
    return (void *)block.start;
}

void heap_free(ThreadId tid, void *start) {
    const Trace *where = trace_of_heap_call(tid);
    BlockExtent block;
    if (UNLIKELY(!blocks_free((Addr)start, where, &block))) {
        report_invalid_free(tid, where, (Addr)start);
        return;
    }
    if (block.has_regions)
        region_remove(block.start, block.capacity);
    if (UNLIKELY(free_fill != NO_FILL))
        bytes_fill(start, free_fill, block.size);
    shadow_mark_fresh(block.start, block.size);
}

Bool heap_is_block(const void *block) {
    SizeT size;
    return blocks_size_of((Addr)block, &size);
}

void *heap_realloc(ThreadId tid, void *old, SizeT size) {
    if (old == NULL)
        return heap_malloc(tid, size);
    SizeT old_size;
    if (!blocks_size_of((Addr)old, &old_size)) {
        report_invalid_free(tid, trace_of_thread(tid), (Addr)old);
        return NULL;
    }
    if (size == 0 && allocator_realloc_to_zero_frees()) {
        heap_free(tid, old);
        return NULL;
    }
    void *new = heap_malloc(tid, size);
    if (new == NULL)
        return NULL;
    SizeT kept = size < old_size ? size : old_size;
    bytes_move(new, old, kept);
    flow_move_block(tid, (Addr) new, (Addr)old, kept);
    heap_free(tid, old);
    return new;
}

static SizeT usable_size(ThreadId tid, void *block) {
    (void)tid;
    SizeT size;
    return blocks_size_of((Addr)block, &size) ? size : 0;
}

void heap_pre_clo_init(void) {
    allocator_replace((ClientAllocator){.malloc = heap_malloc,
                                        .malloc_aligned = heap_malloc_aligned,
                                        .calloc = heap_calloc,
                                        .realloc = heap_realloc,
                                        .free = heap_free,
                                        .usable_size = usable_size,
                                        .red_zone_bytes = BLOCK_ALIGNMENT});
}

/* A pointer that is left to a freed block would keep the next block there from counting as lost. */
void heap_post_clo_init(void) {
    enum { MEMCHECKS_FREELIST_BYTES = 20000000 };
    if (freelist_bytes >= 0)
        blocks_quarantine_bytes = freelist_bytes;
    else if (check_is_on(CHECK_LEAKS))
        blocks_quarantine_bytes = MEMCHECKS_FREELIST_BYTES;
}
