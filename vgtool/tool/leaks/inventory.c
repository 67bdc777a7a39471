#include "leaks/inventory.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "base/bytes.h"

void (*inventory_visit_chunks)(ObjectVisitor visit);

static Inventory *filling;

static void count_block(const Object *object) {
    (void)object;
    filling->n_blocks++;
}

static void add_block(const Object *object) {
    Bool is_chunk = object->kind != OBJECT_HEAP;
    Object around;
    ULong age = !is_chunk ? object->instance : blocks_object_at(object->start, &around) ? around.instance : 0;
    filling->blocks[filling->n_blocks++] = (LiveBlock){
        object->start, object->size, object->born, age, is_chunk, .kind = LEAK_DEFINITE, .heuristic = NO_HEURISTIC};
}

static void visit_all(Inventory *inventory, ObjectVisitor visit) {
    filling = inventory;
    inventory->n_blocks = 0;
    blocks_visit_live(visit);
    inventory_visit_chunks(visit);
    filling = NULL;
}

/* A block comes before those inside it. */
static Int compare_places(const void *first, const void *second) {
    const LiveBlock *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (Int)a->is_chunk - (Int)b->is_chunk;
}

/* The small blocks, which are nearly all, arrive first and in order. So only the rest is sorted, and then merged in. */
static void sort_blocks(LiveBlock *blocks, SizeT count) {
    SizeT n_ordered = 1;
    while (n_ordered < count && compare_places(&blocks[n_ordered - 1], &blocks[n_ordered]) <= 0)
        n_ordered++;
    if (n_ordered >= count)
        return;
    SizeT n_rest = count - n_ordered;
    LiveBlock *rest = VG_(malloc)("leaks.unsorted", n_rest * sizeof *rest);
    bytes_move(rest, blocks + n_ordered, n_rest * sizeof *rest);
    VG_(ssort)(rest, n_rest, sizeof *rest, compare_places);
    while (n_rest > 0) {
        Bool is_ordered_last = n_ordered > 0 && compare_places(&blocks[n_ordered - 1], &rest[n_rest - 1]) > 0;
        blocks[--count] = is_ordered_last ? blocks[--n_ordered] : rest[--n_rest];
    }
    VG_(free)(rest);
}

static Addr end_of(const LiveBlock *block) {
    return block->start + VG_MAX(block->size, 1);
}

static void leave_out_holders(Inventory *inventory) {
    LiveBlock *blocks = inventory->blocks;
    SizeT kept = 0;
    for (SizeT i = 0; i < inventory->n_blocks; i++) {
        if (i + 1 == inventory->n_blocks || end_of(&blocks[i]) <= blocks[i + 1].start)
            blocks[kept++] = blocks[i];
    }
    inventory->n_left_out = inventory->n_blocks - kept;
    inventory->n_blocks = kept;
}

static void fill_buckets(Inventory *inventory) {
    const LiveBlock *blocks = inventory->blocks;
    SizeT count = inventory->n_blocks;
    Span bounds = inventory->bounds = (Span){blocks[0].start, end_of(&blocks[count - 1])};
    while ((bounds.end - bounds.start) >> inventory->bucket_shift > count)
        inventory->bucket_shift++;
    SizeT n_buckets = ((bounds.end - bounds.start) >> inventory->bucket_shift) + 2;
    inventory->blocks_before = VG_(malloc)("leaks.buckets", n_buckets * sizeof(SizeT));
    for (SizeT bucket = 0, before = 0; bucket < n_buckets; bucket++) {
        while (before < count && blocks[before].start < bounds.start + (bucket << inventory->bucket_shift))
            before++;
        inventory->blocks_before[bucket] = before;
    }
}

void inventory_take(Inventory *inventory) {
    *inventory = (Inventory){0};
    visit_all(inventory, count_block);
    if (inventory->n_blocks == 0)
        return;
    inventory->blocks = VG_(malloc)("leaks.blocks", inventory->n_blocks * sizeof(LiveBlock));
    visit_all(inventory, add_block);
    sort_blocks(inventory->blocks, inventory->n_blocks);
    leave_out_holders(inventory);
    fill_buckets(inventory);
}

void inventory_free(Inventory *inventory) {
    VG_(free)(inventory->blocks);
    VG_(free)(inventory->blocks_before);
}

LiveBlock *inventory_find(const Inventory *inventory, Addr a) {
    tl_assert(span_holds(inventory->bounds, a));
    const SizeT *bucket = &inventory->blocks_before[(a - inventory->bounds.start) >> inventory->bucket_shift];
    SizeT low = bucket[0], high = bucket[1];
    while (low < high) {
        SizeT middle = low + (high - low) / 2;
        if (inventory->blocks[middle].start <= a)
            low = middle + 1;
        else
            high = middle;
    }
    LiveBlock *block = &inventory->blocks[low - 1];
    return a < end_of(block) ? block : NULL;
}

const Tensor *live_block_tensor(const LiveBlock *block) {
    const Object *region = region_at(block->start + block->size / 2);
    if (region == NULL || region->kind != OBJECT_TENSOR || region->size > block->size ||
        region->size <= block->size / 2)
        return NULL;
    return tensor_from_tag(region->tag);
}
