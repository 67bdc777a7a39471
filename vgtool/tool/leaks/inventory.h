/* The blocks that one search is about: the live ones of the heap, and the chunks that the client's own allocators have
   described. A block that holds such chunks is left out, since they stand for it. */
#ifndef UNDEFGRIND_LEAKS_INVENTORY_H
#define UNDEFGRIND_LEAKS_INVENTORY_H

#include "leaks/kinds.h"
#include "memory/blocks.h"
#include "memory/owner.h"
#include "tensor/tensor.h"

typedef struct LiveBlock {
    Addr start;
    SizeT size;
    const Trace *born;
    ULong age : 48; /* lower in an older block; a chunk has that of the heap block around it */
    ULong is_chunk : 1;
    /* The rest is the search's. */
    ULong kind : 2;                    /* LeakKind */
    ULong heuristic : 3;               /* LeakHeuristic: the one without which the block would not be reachable */
    SizeT held_bytes;                  /* of the blocks that are lost with this one */
    const struct LiveBlock *best_held; /* the one among them that says most: a tensor, else the largest */
} LiveBlock;

typedef struct {
    LiveBlock *blocks; /* disjoint, in ascending order; each starts as LEAK_DEFINITE */
    SizeT n_blocks;
    SizeT n_left_out;
    Span bounds; /* of all blocks */
    /* The bounds are cut into equal buckets. Each has the number of blocks that start before it. */
    SizeT *blocks_before;
    UInt bucket_shift;
} Inventory;

/* Chunks are known to a higher layer, which sets this. */
extern void (*inventory_visit_chunks)(ObjectVisitor visit);

void inventory_take(Inventory *inventory);
void inventory_free(Inventory *inventory);

/* The block that holds `a`, which must be within the bounds; or NULL. An empty block holds its own address. */
LiveBlock *inventory_find(const Inventory *inventory, Addr a);

/* The tensor that fills most of the block, or NULL. */
const Tensor *live_block_tensor(const LiveBlock *block);

#endif
