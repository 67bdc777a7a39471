#include "leaks/search.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_mallocfree.h"

#include "leaks/heuristics.h"
#include "leaks/roots.h"
#include "vgcore/pages.h"

static struct {
    const Inventory *inventory;
    HeuristicSet heuristics;
    LiveBlock **unread; /* has room for all blocks, since each is added once */
    SizeT n_unread;
    LiveBlock *holder; /* the lost block from which pointers are being followed */
} search;

static void add_unread(LiveBlock *block, LeakKind kind) {
    tl_assert(search.n_unread < search.inventory->n_blocks);
    block->kind = kind;
    search.unread[search.n_unread++] = block;
}

static void read_all(void (*follow)(Addr pointer, Addr place)) {
    PointerVisitor visitor = {search.inventory->bounds, follow};
    while (search.n_unread > 0) {
        const LiveBlock *block = search.unread[--search.n_unread];
        words_scan((Span){block->start, block->start + block->size}, &visitor);
    }
}

/* A block that is only possibly lost waits, since a better pointer to it may yet turn up. */
static void follow_from_reachable(Addr pointer, Addr place) {
    (void)place;
    LiveBlock *block = inventory_find(search.inventory, pointer);
    if (block == NULL)
        return;
    if (pointer == block->start)
        block->heuristic = NO_HEURISTIC;
    if (block->kind == LEAK_REACHABLE)
        return;
    if (pointer != block->start)
        block->heuristic = heuristic_for(block, pointer, search.heuristics);
    if (pointer == block->start || block->heuristic != NO_HEURISTIC)
        add_unread(block, LEAK_REACHABLE);
    else
        block->kind = LEAK_POSSIBLE;
}

static void follow_from_possible(Addr pointer, Addr place) {
    (void)place;
    LiveBlock *block = inventory_find(search.inventory, pointer);
    if (block != NULL && block->kind == LEAK_DEFINITE)
        add_unread(block, LEAK_POSSIBLE);
}

Bool live_block_says_more(const LiveBlock *block, const LiveBlock *other) {
    if (block == NULL || other == NULL)
        return block != NULL;
    Bool is_tensor = live_block_tensor(block) != NULL;
    return is_tensor != (live_block_tensor(other) != NULL) ? is_tensor : block->size > other->size;
}

/* A block that was a holder before brings along what it held, and has been read. */
static void follow_from_lost(Addr pointer, Addr place) {
    (void)place;
    LiveBlock *block = inventory_find(search.inventory, pointer), *holder = search.holder;
    if (block == NULL || block->kind != LEAK_DEFINITE || block == holder)
        return;
    if (block->best_held == NULL)
        add_unread(block, LEAK_INDIRECT);
    block->kind = LEAK_INDIRECT;
    holder->held_bytes += block->size + block->held_bytes;
    if (live_block_says_more(block, holder->best_held))
        holder->best_held = block;
    if (live_block_says_more(block->best_held, holder->best_held))
        holder->best_held = block->best_held;
    block->held_bytes = 0;
    block->best_held = NULL;
}

static Int compare_ages(const void *first, const void *second) {
    const LiveBlock *a = *(LiveBlock *const *)first, *b = *(LiveBlock *const *)second;
    if (a->age != b->age)
        return a->age < b->age ? -1 : 1;
    return a->start < b->start ? -1 : a->start > b->start;
}

/* Any block of a lost ring could be called the definitely lost one. Taking the oldest gives the same answer in every
   run, and that of Memcheck, which takes the lowest, until its heap reuses addresses. */
static void find_holders(Inventory *inventory) {
    LiveBlock **lost = VG_(malloc)("leaks.lost", inventory->n_blocks * sizeof(LiveBlock *));
    SizeT n_lost = 0;
    for (SizeT i = 0; i < inventory->n_blocks; i++) {
        if (inventory->blocks[i].kind == LEAK_DEFINITE)
            lost[n_lost++] = &inventory->blocks[i];
    }
    VG_(ssort)(lost, n_lost, sizeof(LiveBlock *), compare_ages);
    for (SizeT i = 0; i < n_lost; i++) {
        if (lost[i]->kind != LEAK_DEFINITE)
            continue;
        search.holder = lost[i];
        add_unread(lost[i], LEAK_DEFINITE);
        read_all(follow_from_lost);
    }
    VG_(free)(lost);
}

void search_classify(Inventory *inventory, HeuristicSet heuristics) {
    if (inventory->n_blocks == 0)
        return;
    search.inventory = inventory;
    search.heuristics = heuristics;
    search.unread = VG_(malloc)("leaks.unread", inventory->n_blocks * sizeof(LiveBlock *));
    pages_open();

    roots_scan(&(PointerVisitor){inventory->bounds, follow_from_reachable});
    read_all(follow_from_reachable);

    for (SizeT i = 0; i < inventory->n_blocks; i++) {
        if (inventory->blocks[i].kind == LEAK_POSSIBLE)
            add_unread(&inventory->blocks[i], LEAK_POSSIBLE);
    }
    read_all(follow_from_possible);

    find_holders(inventory);
    pages_close();
    VG_(free)(search.unread);
}

void search_visit_pointers(const PointerVisitor *visitor) {
    Inventory inventory;
    inventory_take(&inventory);
    pages_open();
    roots_scan(visitor);
    for (SizeT i = 0; i < inventory.n_blocks; i++) {
        const LiveBlock *block = &inventory.blocks[i];
        words_scan((Span){block->start, block->start + block->size}, visitor);
    }
    pages_close();
    inventory_free(&inventory);
}
