#include "events/heap.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"
#include "pub_tool_replacemalloc.h"
#include "pub_tool_tooliface.h"

#include "base/bytes.h"
#include "finding/bad_access.h"
#include "memory/bounds.h"
#include "memory/quarantine.h"
#include "origin/flow.h"
#include "shadow/shadow.h"
#include "vgcore/allocator.h"

enum { NO_FILL = -1 };

static Int malloc_fill = NO_FILL;
static Int free_fill = NO_FILL;

Bool heap_process_option(const HChar *option) {
    return VG_BINT_CLO(option, "--freelist-vol", quarantine_most_bytes, 0, 10LL << 30) ||
           VG_BHEX_CLO(option, "--malloc-fill", malloc_fill, 0, 0xFF) ||
           VG_BHEX_CLO(option, "--free-fill", free_fill, 0, 0xFF) ||
           VG_(replacement_malloc_process_cmd_line_option)(option);
}

static inline Bool allocate(ThreadId tid, SizeT size, SizeT alignment, BlockFamily family, BlockExtent *block) {
    if (!blocks_allocate(size, VG_MAX(alignment, VG_(clo_alignment)), family, trace_of_heap_call(tid), block))
        return False;
    /* A new mapping has no forbidden bits, and clearing them would take memory. */
    if (check_is_on(CHECK_BOUNDS) && !block->is_zero)
        forbidden_set(block->start, size, False);
    return True;
}

void *heap_allocate(ThreadId tid, SizeT size, SizeT alignment, BlockFamily family) {
    BlockExtent block;
    if (!allocate(tid, size, alignment, family, &block))
        return NULL;
    /* The slack too, which an overrun of the cell's last block may have written. */
    shadow_mark_fresh(block.start, block.capacity);
    if (UNLIKELY(malloc_fill != NO_FILL))
        bytes_fill((void *)block.start, malloc_fill, size);
    return (void *)block.start;
}

void *heap_calloc(ThreadId tid, SizeT count, SizeT size) {
    SizeT total;
    BlockExtent block;
    if (__builtin_mul_overflow(count, size, &total) || !allocate(tid, total, BLOCK_ALIGNMENT, FAMILY_MALLOC, &block))
        return NULL;
    if (!block.is_zero)
        bytes_fill((void *)block.start, 0, total);
    shadow_mark_defined(block.start, total);
    shadow_mark_fresh(block.start + total, block.capacity - total);
    return (void *)block.start;
}

static void check_family(ThreadId tid, Addr start, BlockFamily family, const HChar *releaser) {
    static const HChar *const allocators[] = {
        [FAMILY_MALLOC] = "malloc", [FAMILY_NEW] = "new", [FAMILY_NEW_ARRAY] = "new[]"};
    BlockFamily allocated_by;
    if (blocks_family_of(start, &allocated_by) && allocated_by != family)
        report_mismatched_free(tid, start, allocators[allocated_by], releaser);
}

static void end_block(ThreadId tid, void *start) {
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
    bounds_mark_unowned(block.start, block.capacity);
}

void heap_release(ThreadId tid, void *start, BlockFamily family) {
    static const HChar *const releasers[] = {
        [FAMILY_MALLOC] = "free", [FAMILY_NEW] = "delete", [FAMILY_NEW_ARRAY] = "delete[]"};
    if (bounds_options.show_mismatched_frees)
        check_family(tid, (Addr)start, family, releasers[family]);
    end_block(tid, start);
}

/* The three functions of a family, as the core calls them. */
#define FAMILY_FUNCTIONS(name, family)                                                                                 \
    static void *name##_allocate_aligned(ThreadId tid, SizeT size, SizeT alignment) {                                  \
        return heap_allocate(tid, size, alignment, family);                                                            \
    }                                                                                                                  \
    static void *name##_allocate(ThreadId tid, SizeT size) {                                                           \
        return heap_allocate(tid, size, BLOCK_ALIGNMENT, family);                                                      \
    }                                                                                                                  \
    static void name##_release(ThreadId tid, void *start) {                                                            \
        heap_release(tid, start, family);                                                                              \
    }

FAMILY_FUNCTIONS(malloc, FAMILY_MALLOC)
FAMILY_FUNCTIONS(new, FAMILY_NEW)
FAMILY_FUNCTIONS(new_array, FAMILY_NEW_ARRAY)

Bool heap_is_block(const void *block) {
    SizeT size;
    return blocks_size_of((Addr)block, &size);
}

void *heap_realloc(ThreadId tid, void *old, SizeT size) {
    if (old == NULL)
        return malloc_allocate(tid, size);
    SizeT old_size;
    if (!blocks_size_of((Addr)old, &old_size)) {
        report_invalid_free(tid, trace_of_thread(tid), (Addr)old);
        return NULL;
    }
    if (bounds_options.show_mismatched_frees)
        check_family(tid, (Addr)old, FAMILY_MALLOC, "realloc");
    if (size == 0 && allocator_realloc_to_zero_frees()) {
        end_block(tid, old);
        return NULL;
    }
    void *new = malloc_allocate(tid, size);
    if (new == NULL)
        return NULL;
    SizeT kept = size < old_size ? size : old_size;
    bytes_move(new, old, kept);
    flow_move_block(tid, (Addr) new, (Addr)old, kept);
    end_block(tid, old);
    return new;
}

static SizeT usable_size(ThreadId tid, void *block) {
    (void)tid;
    SizeT size;
    return blocks_size_of((Addr)block, &size) ? size : 0;
}

void heap_pre_clo_init(void) {
    allocator_replace(
        (ClientAllocator){.malloc = {malloc_allocate, malloc_allocate_aligned, malloc_release},
                          .new = {new_allocate, new_allocate_aligned, new_release},
                          .new_array = {new_array_allocate, new_array_allocate_aligned, new_array_release},
                          .calloc = heap_calloc,
                          .realloc = heap_realloc,
                          .usable_size = usable_size,
                          .red_zone_bytes = BLOCK_ALIGNMENT});
}
