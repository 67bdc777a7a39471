#include "origin/collect.h"

#include "origin/mixed.h"
#include "origin/node.h"
#include "shadow/shadow.h"
#include "shadow/thread.h"

/* Costs are in mixed records, and a node takes the memory of about this many. */
enum { NODE_COST = 8, SMALLEST_LIMIT = 1 << 18, COST_OF_VISITING_CHUNK = 1 << 10 };

static SizeT limit = SMALLEST_LIMIT;

void origins_init(void) {
    nodes_init();
}

static SizeT cost(void) {
    return NODE_COST * (SizeT)nodes_in_use() + mixed_in_use();
}

static void mark(ULong raw) {
    Origin origin = {raw};
    if (origin_is_mixed(origin))
        mixed_mark(origin);
    else
        node_mark(origin_node(origin));
}

void origins_hurry_if_due(void) {
    if (cost() >= limit && thread_running != NULL)
        *(UInt *)(thread_running->guest + ARCH_SLICE_COUNTER) = 0;
}

void origins_collect_if_due(void) {
    if (cost() < limit)
        return;
    SizeT n_chunks = shadow_visit_origins(mark);
    thread_visit_origins(mark);
    mixed_sweep();
    nodes_sweep();
    limit = 2 * cost() + SMALLEST_LIMIT + COST_OF_VISITING_CHUNK * n_chunks;
}
