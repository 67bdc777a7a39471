/* Allocates the small heap blocks. A *slab* is 64 KiB of *cells* of one size, and each cell holds one block. Slabs
   are aligned, so an address leads to its block's record in constant time. */
#ifndef UNDEFGRIND_MEMORY_SLABS_H
#define UNDEFGRIND_MEMORY_SLABS_H

#include "trace/trace.h"

enum { SLAB_LARGEST_CELL = 16 << 10, SLAB_LARGEST_ALIGNMENT = 1 << 10 };

/* The record of a heap block. memory/blocks.c uses it for large blocks too. */
typedef struct {
    const Trace *born;  /* NULL in a cell that was never used */
    const Trace *freed; /* NULL while the block lives */
    ULong instance : 46;
    ULong family : 2; /* a BlockFamily */
    ULong small_size : 15;
    ULong has_regions : 1;
} BlockRecord;

typedef struct {
    BlockRecord *record;
    Addr start;
    SizeT capacity;
} Cell;

/* The cell has at least `slack` bytes more than `size`. Returns False if there is no room. */
Bool slabs_take(SizeT size, SizeT slack, SizeT alignment, Cell *cell);

/* The record stays as it is until the cell is taken again. */
void slabs_give_back(Addr start);

/* Returns False if `a` is in no cell. */
Bool slabs_cell_at(Addr a, Cell *cell);

/* Visits each cell that holds a live block. */
void slabs_visit_live(void (*visit)(const Cell *cell, void *context), void *context);

#endif
