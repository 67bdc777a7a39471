#include "memory/slabs.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_vki.h"

#include "memory/bounds.h"
#include "shadow/shadow.h"
#include "vgcore/core.h"

enum {
    SLAB_BYTES = 1 << 16,
    ARENA_BYTES = 4 << 20,
    N_SLAB_PLACES = 1 << 21, /* the core places heaps in the lowest 128 GiB */
    /* Cell sizes rise by 16 bytes up to here, and then by quarters of a power of two. */
    EVEN_LIMIT = 256,
    N_CLASSES = 41,
};

typedef struct Slab {
    struct Slab *next, **link; /* in its class's list, if it has a free cell; or else among the spare slabs */
    Addr start;
    UInt cell_bytes;
    UInt reciprocal; /* 2^32 / cell_bytes, rounded up */
    UInt n_cells;
    UInt n_free;
    UInt size_class;
    UShort *free_cells;
    BlockRecord *records;
} Slab;

static Slab *slab_at[N_SLAB_PLACES];
static SizeT n_places_used; /* the rest of slab_at is NULL */
static Slab *with_room[N_CLASSES];
static Slab *spare;

static inline UInt class_of(SizeT bytes, UInt *cell_bytes) {
    if (bytes <= EVEN_LIMIT) {
        *cell_bytes = VG_ROUNDUP(bytes, 16);
        return *cell_bytes / 16;
    }
    UInt step_log = 61 - __builtin_clzl(bytes - 1);
    UInt steps = ((bytes - 1) >> step_log) + 1;
    *cell_bytes = steps << step_log;
    return EVEN_LIMIT / 16 + 4 * (step_log - 6) + steps - 4;
}

static void push(Slab **list, Slab *slab) {
    slab->next = *list;
    slab->link = list;
    if (slab->next != NULL)
        slab->next->link = &slab->next;
    *list = slab;
}

static void detach(Slab *slab) {
    *slab->link = slab->next;
    if (slab->next != NULL)
        slab->next->link = slab->link;
}

static Slab *blank_slab(void) {
    static Addr next;
    static Addr arena_end;
    Slab *slab = spare;
    if (slab != NULL) {
        detach(slab);
        VG_(free)(slab->records);
        return slab;
    }
    if (next + SLAB_BYTES > arena_end) {
        Addr arena = core_map_client_heap(ARENA_BYTES);
        if (arena == 0 || (arena + ARENA_BYTES) / SLAB_BYTES >= N_SLAB_PLACES)
            return NULL;
        /* Slabs are used up in order, so a heap that has outgrown one arena wastes little on huge pages. */
        if (arena_end != 0) {
            core_prefer_huge_pages(arena, ARENA_BYTES);
            shadow_prefer_huge_pages(arena, ARENA_BYTES);
        }
        /* Vector code reads a little past both ends of a block. */
        next = VG_ROUNDUP(arena + 1, SLAB_BYTES);
        arena_end = arena + ARENA_BYTES - 1;
        bounds_mark_unowned(next - VKI_PAGE_SIZE, VKI_PAGE_SIZE);
    }
    slab = slab_at[next / SLAB_BYTES] = VG_(malloc)("undefgrind.slab", sizeof *slab);
    slab->start = next;
    next += SLAB_BYTES;
    n_places_used = VG_MAX(n_places_used, next / SLAB_BYTES);
    return slab;
}

/* The first slab of a class hands out every other cell before the rest. That takes at most one slab of memory, and
   leaves a whole cell between the blocks of a rare size, so that even a far overrun hits none. */
static void order_free_cells(Slab *slab) {
    static Bool has_had_slab[N_CLASSES];
    UInt step = has_had_slab[slab->size_class] ? 1 : 2, place = slab->n_cells;
    has_had_slab[slab->size_class] = True;
    for (UInt first = 0; first < step; first++)
        for (UInt cell = first; cell < slab->n_cells; cell += step)
            slab->free_cells[--place] = cell;
}

static Slab *add_slab(UInt size_class, UInt cell_bytes) {
    Slab *slab = blank_slab();
    if (slab == NULL)
        return NULL;
    tl_assert(size_class < N_CLASSES && cell_bytes % 16 == 0);
    bounds_mark_unowned(slab->start, SLAB_BYTES);
    slab->size_class = size_class;
    slab->cell_bytes = cell_bytes;
    slab->reciprocal = 0xFFFFFFFFU / cell_bytes + 1;
    slab->n_free = slab->n_cells = SLAB_BYTES / cell_bytes;
    slab->records = VG_(calloc)("undefgrind.blocks", slab->n_cells, sizeof(BlockRecord) + sizeof(UShort));
    slab->free_cells = (UShort *)(slab->records + slab->n_cells);
    order_free_cells(slab);
    push(&with_room[size_class], slab);
    return slab;
}

static inline Cell cell_of(const Slab *slab, UInt index) {
    return (Cell){&slab->records[index], slab->start + index * slab->cell_bytes, slab->cell_bytes};
}

/* A free cell has waited in the quarantine, and has left the processor's cache meanwhile. */
static inline void prefetch(Cell cell) {
    __builtin_prefetch(cell.record, 1);
    __builtin_prefetch((const void *)cell.start, 1);
    __builtin_prefetch(shadow_bits(cell.start), 1);
}

Bool slabs_take(SizeT size, SizeT slack, SizeT alignment, Cell *cell) {
    UInt cell_bytes;
    UInt size_class = class_of(VG_ROUNDUP(size + slack, alignment), &cell_bytes);
    Slab *slab = with_room[size_class];
    if (UNLIKELY(slab == NULL))
        slab = add_slab(size_class, cell_bytes);
    if (UNLIKELY(slab == NULL))
        return False;
    *cell = cell_of(slab, slab->free_cells[--slab->n_free]);
    if (slab->n_free == 0)
        detach(slab);
    else
        prefetch(cell_of(slab, slab->free_cells[slab->n_free - 1]));
    return True;
}

static inline UInt index_of(const Slab *slab, Addr a) {
    return a % SLAB_BYTES * slab->reciprocal >> 32;
}

void slabs_give_back(Addr start) {
    Slab *slab = slab_at[start / SLAB_BYTES];
    slab->free_cells[slab->n_free++] = index_of(slab, start);
    if (slab->n_free == 1) {
        push(&with_room[slab->size_class], slab);
    } else if (slab->n_free == slab->n_cells && (slab->next != NULL || with_room[slab->size_class] != slab)) {
        detach(slab);
        push(&spare, slab);
    }
}

Bool slabs_cell_at(Addr a, Cell *cell) {
    const Slab *slab = a / SLAB_BYTES < N_SLAB_PLACES ? slab_at[a / SLAB_BYTES] : NULL;
    if (slab == NULL || index_of(slab, a) >= slab->n_cells)
        return False;
    *cell = cell_of(slab, index_of(slab, a));
    return True;
}

void slabs_visit_live(void (*visit)(const Cell *cell, void *context), void *context) {
    for (SizeT place = 0; place < n_places_used; place++) {
        const Slab *slab = slab_at[place];
        for (UInt i = 0; slab != NULL && i < slab->n_cells; i++) {
            Cell cell = cell_of(slab, i);
            if (cell.record->born != NULL && cell.record->freed == NULL)
                visit(&cell, context);
        }
    }
}
