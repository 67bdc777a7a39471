#include "memory/blocks.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_oset.h"
#include "pub_tool_replacemalloc.h"
#include "pub_tool_vki.h"

#include "memory/owner.h"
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
    QUARANTINE_MOST_BLOCKS = 1 << 20,
};

typedef struct {
    Span span;    /* the key, with its slack */
    Span mapping; /* empty for a block from the core's allocator */
    BlockRecord record;
} Large;

Long blocks_quarantine_bytes = 1 << 20;
HeapUsage blocks_usage;

static OSet *large_blocks;
static Span large_bounds = {~0UL, 0};

/* A queue of freed blocks, oldest first. */
static struct {
    struct {
        Addr start;
        SizeT bytes;
    } * blocks;
    SizeT capacity; /* a power of two */
    SizeT first, length;
    SizeT bytes;
} quarantine;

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
    SizeT capacity = size + LARGE_SLACK_BYTES;
    Span mapping = {0, 0};
    Addr start = 0;
    if (size >= MAPPED_MIN_BYTES || alignment >= MAPPED_MIN_ALIGNMENT) {
        SizeT bytes = VG_PGROUNDUP(LARGE_SLACK_BYTES + alignment + capacity);
        Addr base = core_map_client_heap(bytes);
        mapping = (Span){base, base + bytes};
        start = base != 0 ? VG_ROUNDUP(base + LARGE_SLACK_BYTES, alignment) : 0;
    } else {
        start = (Addr)VG_(cli_malloc)(alignment, capacity);
    }
    if (start == 0)
        return NULL;
    if (large_blocks == NULL)
        large_blocks = VG_(OSetGen_Create)(0, compare_to_block, VG_(malloc), "undefgrind.large", VG_(free));
    Large *block = VG_(OSetGen_AllocNode)(large_blocks, sizeof *block);
    *block = (Large){{start, start + capacity}, mapping, {0}};
    VG_(OSetGen_Insert)(large_blocks, block);
    large_bounds.start = start < large_bounds.start ? start : large_bounds.start;
    large_bounds.end = block->span.end > large_bounds.end ? block->span.end : large_bounds.end;
    return block;
}

static void give_back_large(Addr start) {
    Large *block = VG_(OSetGen_Remove)(large_blocks, &start);
    tl_assert(block != NULL && block->span.start == start);
    Span mapping = block->mapping;
    VG_(OSetGen_FreeNode)(large_blocks, block);
    if (mapping.start != 0) {
        core_unmap_client_heap(mapping.start, mapping.end - mapping.start);
        shadow_reset_pages(mapping.start, mapping.end - mapping.start);
    } else {
        VG_(cli_free)((void *)start);
    }
    client_forget_mappings();
}

static inline void count_allocation(SizeT size) {
    blocks_usage.blocks++;
    blocks_usage.bytes += size;
}

Bool blocks_allocate(SizeT size, SizeT alignment, const Trace *born, BlockExtent *block) {
    BlockRecord record = {.born = born, .instance = owner_new_instance()};
    if (LIKELY(size <= SLAB_LARGEST_BLOCK && alignment <= SLAB_LARGEST_ALIGNMENT)) {
        Cell cell;
        if (!slabs_take(size, alignment, &cell))
            return False;
        record.small_size = size;
        *cell.record = record;
        count_allocation(size);
        *block = (BlockExtent){.start = cell.start, .size = size, .capacity = cell.capacity};
        return True;
    }
    Large *large = take_large(size, alignment);
    if (large == NULL) {
        blocks_empty_quarantine();
        large = take_large(size, alignment);
    }
    if (large == NULL)
        return False;
    large->record = record;
    count_allocation(size);
    *block = (BlockExtent){large->span.start, size, size + LARGE_SLACK_BYTES, .is_zero = large->mapping.start != 0};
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
    *block = (BlockExtent){.start = large->span.start, .size = capacity - LARGE_SLACK_BYTES, .capacity = capacity};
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

static void release_oldest(void) {
    Addr start = quarantine.blocks[quarantine.first].start;
    quarantine.bytes -= quarantine.blocks[quarantine.first].bytes;
    quarantine.first = (quarantine.first + 1) & (quarantine.capacity - 1);
    quarantine.length--;
    Cell cell;
    if (slabs_cell_at(start, &cell))
        slabs_give_back(start);
    else
        give_back_large(start);
}

void blocks_empty_quarantine(void) {
    while (quarantine.length > 0)
        release_oldest();
}

/* The newest block always stays, whatever its size. */
static void hold(const BlockExtent *block) {
    if (UNLIKELY(quarantine.capacity == 0)) {
        quarantine.capacity = 1;
        while (quarantine.capacity < QUARANTINE_MOST_BLOCKS &&
               quarantine.capacity * BLOCK_ALIGNMENT < (SizeT)blocks_quarantine_bytes)
            quarantine.capacity *= 2;
        quarantine.blocks = VG_(malloc)("undefgrind.quarantine", quarantine.capacity * sizeof *quarantine.blocks);
    }
    while (quarantine.length == quarantine.capacity ||
           (quarantine.length > 0 && quarantine.bytes + block->capacity > (SizeT)blocks_quarantine_bytes))
        release_oldest();
    SizeT last = (quarantine.first + quarantine.length++) & (quarantine.capacity - 1);
    quarantine.blocks[last].start = block->start;
    quarantine.blocks[last].bytes = block->capacity;
    quarantine.bytes += block->capacity;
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
    hold(block);
    return True;
}

Bool blocks_object_at(Addr a, Object *object) {
    BlockExtent block;
    const BlockRecord *record = find(a, &block);
    if (record == NULL || (a - block.start >= block.size && a != block.start)) {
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
