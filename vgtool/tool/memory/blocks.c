#include "memory/blocks.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"
#include "pub_tool_replacemalloc.h"
#include "pub_tool_vki.h"

#include "memory/bounds.h"
#include "memory/page_runs.h"
#include "memory/quarantine.h"
#include "memory/slabs.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"
#include "vgcore/core.h"

enum {
    /* A block of this size or alignment has a mapping of its own. */
    MAPPED_MIN_BYTES = 4 << 20,
    MAPPED_MIN_ALIGNMENT = 1 << 20,
    /* Vector code reads a little past the end of a block. */
    LARGE_SLACK_BYTES = 64,
    /* As with the C library's malloc, writing this far past a block harms no other. */
    SMALL_SLACK_BYTES = 8,
};

typedef struct {
    Span span;  /* the key, with its slack */
    Span pages; /* its mapping or its run; empty for a block from the core's allocator */
    Bool is_mapped;
    BlockRecord record;
} Large;

HeapUsage blocks_usage;

static OSet *large_blocks;
static Span large_bounds = {~0UL, 0};

/* The least that follows a block, and belongs to none. */
static SizeT small_slack = SMALL_SLACK_BYTES, large_slack = LARGE_SLACK_BYTES;

/* The slack of a small block grows to half its size, but no further than this. So it holds the element after an array
   of structs, while the many tiny blocks stay cheap. */
static SizeT most_grown_slack;

static Word compare_to_block(const void *key, const void *element) {
    Addr a = *(const Addr *)key;
    Span span = ((const Large *)element)->span;
    return a < span.start ? -1 : a >= span.end;
}

static Large *large_at(Addr a) {
    return a >= large_bounds.start && a < large_bounds.end ? VG_(OSetGen_Lookup)(large_blocks, &a) : NULL;
}

static Large *take_large(SizeT size, SizeT alignment) {
    if (size >= SHADOW_CLIENT_LIMIT || alignment >= SHADOW_CLIENT_LIMIT)
        return NULL;
    SizeT capacity = size + large_slack;
    SizeT bytes = VG_PGROUNDUP(large_slack + alignment + capacity);
    Bool is_mapped = size >= MAPPED_MIN_BYTES || alignment >= MAPPED_MIN_ALIGNMENT;
    Span pages = {0, 0};
    Addr start;
    if (is_mapped || check_is_on(CHECK_BOUNDS)) {
        Addr base = is_mapped ? core_map_client_heap(bytes) : 0;
        pages = is_mapped ? (Span){base, base + bytes} : page_runs_take(bytes);
        start = pages.start != 0 ? VG_ROUNDUP(pages.start + large_slack, alignment) : 0;
    } else {
        start = (Addr)VG_(cli_malloc)(alignment, capacity);
    }
    if (start == 0)
        return NULL;
    /* Before a block of the core's lie its red zone and its size. */
    SizeT before = pages.start != 0 ? large_slack : sizeof(SizeT) + VG_(malloc_effective_client_redzone_size)();
    SizeT after = pages.start != 0 ? VG_MIN(pages.end - start - size, large_slack + VKI_PAGE_SIZE) : large_slack;
    bounds_mark_unowned(start - before, before);
    bounds_mark_unowned(start + size, after);
    if (large_blocks == NULL)
        large_blocks = VG_(OSetGen_Create)(0, compare_to_block, VG_(malloc), "undefgrind.large", VG_(free));
    Large *block = VG_(OSetGen_AllocNode)(large_blocks, sizeof *block);
    *block = (Large){{start, start + capacity}, pages, is_mapped, {0}};
    VG_(OSetGen_Insert)(large_blocks, block);
    large_bounds.start = start < large_bounds.start ? start : large_bounds.start;
    large_bounds.end = block->span.end > large_bounds.end ? block->span.end : large_bounds.end;
    return block;
}

static void give_back_large(Addr start) {
    Large *block = VG_(OSetGen_Remove)(large_blocks, &start);
    tl_assert(block != NULL && block->span.start == start);
    Span pages = block->pages;
    Bool is_mapped = block->is_mapped;
    VG_(OSetGen_FreeNode)(large_blocks, block);
    if (is_mapped) {
        core_unmap_client_heap(pages.start, pages.end - pages.start);
        shadow_reset_pages(pages.start, pages.end - pages.start);
        if (check_is_on(CHECK_BOUNDS))
            forbidden_set(pages.start, pages.end - pages.start, False);
    } else if (pages.start != 0) {
        page_runs_give_back(pages);
    } else {
        VG_(cli_free)((void *)start);
    }
    client_forget_mappings();
}

static inline void count_allocation(SizeT size) {
    blocks_usage.blocks++;
    blocks_usage.bytes += size;
}

Bool blocks_allocate(SizeT size, SizeT alignment, BlockFamily family, const Trace *born, BlockExtent *block) {
    BlockRecord record = {.born = born, .instance = owner_new_instance(), .family = family};
    SizeT slack = VG_MAX(small_slack, VG_MIN(size / 2, most_grown_slack));
    if (LIKELY(size <= SLAB_LARGEST_CELL - slack && alignment <= SLAB_LARGEST_ALIGNMENT)) {
        Cell cell;
        if (!slabs_take(size, slack, alignment, &cell))
            return False;
        record.small_size = size;
        *cell.record = record;
        count_allocation(size);
        *block = (BlockExtent){.start = cell.start, .size = size, .capacity = cell.capacity};
        return True;
    }
    Large *large = take_large(size, alignment);
    if (large == NULL) {
        quarantine_empty();
        large = take_large(size, alignment);
    }
    if (large == NULL)
        return False;
    large->record = record;
    count_allocation(size);
    *block = (BlockExtent){large->span.start, size, size + large_slack, .is_zero = large->is_mapped};
    return True;
}

/* The block, live or freed, whose bytes or slack hold `a`; or NULL. */
static inline BlockRecord *find(Addr a, BlockExtent *block) {
    Cell cell;
    if (slabs_cell_at(a, &cell)) {
        *block = (BlockExtent){.start = cell.start, .size = cell.record->small_size, .capacity = cell.capacity};
        return cell.record->born != NULL ? cell.record : NULL;
    }
    Large *large = large_at(a);
    if (large == NULL)
        return NULL;
    SizeT capacity = large->span.end - large->span.start;
    *block = (BlockExtent){.start = large->span.start, .size = capacity - large_slack, .capacity = capacity};
    return &large->record;
}

static inline BlockRecord *find_live(Addr a, BlockExtent *block) {
    BlockRecord *record = find(a, block);
    return record != NULL && record->freed == NULL && block->start == a ? record : NULL;
}

Bool blocks_size_of(Addr a, SizeT *size) {
    BlockExtent block;
    if (find_live(a, &block) == NULL)
        return False;
    *size = block.size;
    return True;
}

Bool blocks_family_of(Addr a, BlockFamily *family) {
    BlockExtent block;
    const BlockRecord *record = find_live(a, &block);
    if (record != NULL)
        *family = record->family;
    return record != NULL;
}

static void release(Addr start) {
    Cell cell;
    if (slabs_cell_at(start, &cell))
        slabs_give_back(start);
    else
        give_back_large(start);
}

void blocks_init(void) {
    if (check_is_on(CHECK_BOUNDS)) {
        /* One block's red zone after it, and the next one's before it. */
        small_slack = VG_MAX(2 * bounds_options.red_zone_bytes, BLOCK_ALIGNMENT);
        large_slack = VG_MAX(small_slack, LARGE_SLACK_BYTES);
        most_grown_slack = LARGE_SLACK_BYTES;
    }
    quarantine_init(release);
}

Bool blocks_free(Addr a, const Trace *freed, BlockExtent *block) {
    BlockRecord *record = find_live(a, block);
    if (record == NULL)
        return False;
    record->freed = freed;
    record->instance = owner_new_instance();
    block->has_regions = record->has_regions;
    if (block->size >= MAPPED_MIN_BYTES)
        core_release_pages(VG_PGROUNDUP(a), VG_PGROUNDDN(a + block->size) - VG_PGROUNDUP(a));
    quarantine_add(block, block->size < MAPPED_MIN_BYTES);
    return True;
}

static inline Bool find_object(Addr a, Bool with_slack, Object *object) {
    BlockExtent block;
    const BlockRecord *record = find(a, &block);
    if (record == NULL || (!with_slack && a - block.start >= block.size && a != block.start)) {
        object->kind = OBJECT_UNKNOWN;
        return False;
    }
    *object = (Object){record->freed != NULL ? OBJECT_FREED : OBJECT_HEAP,
                       block.start,
                       block.size,
                       record->instance,
                       .born = record->born,
                       .freed = record->freed};
    return True;
}

Bool blocks_object_at(Addr a, Object *object) {
    return find_object(a, False, object);
}

Bool blocks_object_or_slack_at(Addr a, Object *object) {
    return find_object(a, True, object);
}

void blocks_note_region(Addr a) {
    BlockExtent block;
    BlockRecord *record = find(a, &block);
    if (record != NULL)
        record->has_regions = True;
}

static void visit_if_live(Addr start, ObjectVisitor visit) {
    Object block;
    if (blocks_object_at(start, &block) && block.kind == OBJECT_HEAP)
        visit(&block);
}

static void visit_cell(const Cell *cell, void *visit) {
    visit_if_live(cell->start, *(ObjectVisitor *)visit);
}

void blocks_visit_live(ObjectVisitor visit) {
    slabs_visit_live(visit_cell, &visit);
    if (large_blocks == NULL)
        return;
    VG_(OSetGen_ResetIter)(large_blocks);
    for (const Large *large; (large = VG_(OSetGen_Next)(large_blocks)) != NULL;)
        visit_if_live(large->span.start, visit);
}
