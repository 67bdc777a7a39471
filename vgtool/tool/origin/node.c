#include "origin/node.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_xarray.h"

#include "base/cache.h"
#include "base/hash.h"

enum {
    /* Copies into anything but a tensor leave room in the history for those that are. */
    MOST_PLAIN_COPIES = 12,
    /* From this length on, a copy into a tensor drops the temporaries that led to it. */
    SHORT_HISTORY = 4,
    /* Moving values among a few places makes endless different histories, so each source gets only this many. */
    MOST_BRANCHES = 128,
    N_RECENT_NODES = 256,
};

Node **nodes;
static UInt n_ids = ORIGIN_NODE_UNKNOWN + 1;
static UInt capacity;
static XArray *free_ids; /* of UInt */
static VgHashTable *by_hash;
static Node *recent_nodes[N_RECENT_NODES];

RecentCopy node_recent_copies[N_RECENT_COPIES];
ULong nodes_sweeps;

void nodes_init(void) {
    capacity = 1 << 12;
    nodes = VG_(calloc)("undefgrind.nodes", capacity, sizeof(Node *));
    free_ids = VG_(newXA)(VG_(malloc), "undefgrind.free_nodes", VG_(free), sizeof(UInt));
    by_hash = VG_(HT_construct)("undefgrind.nodes");
}

Node *node_find(UWord hash) {
    Node **recent = &recent_nodes[hash % N_RECENT_NODES];
    if (*recent == NULL || (*recent)->hash != hash)
        *recent = VG_(HT_lookup)(by_hash, hash);
    return *recent;
}

UInt nodes_in_use(void) {
    return VG_(HT_count_nodes)(by_hash);
}

static UInt take_id(void) {
    Word n_free = VG_(sizeXA)(free_ids);
    if (n_free > 0) {
        UInt id = *(UInt *)VG_(indexXA)(free_ids, n_free - 1);
        VG_(dropTailXA)(free_ids, 1);
        return id;
    }
    if (n_ids == ORIGIN_FIRST_MIXED)
        return ORIGIN_NODE_UNKNOWN;
    if (n_ids == capacity) {
        capacity *= 2;
        nodes = VG_(realloc)("undefgrind.nodes", nodes, capacity * sizeof(Node *));
    }
    return n_ids++;
}

static Node *add(UWord hash, SizeT size) {
    UInt id = take_id();
    if (id == ORIGIN_NODE_UNKNOWN)
        return NULL;
    Node *node = nodes[id] = VG_(calloc)("undefgrind.node", 1, size);
    tl_assert(id < n_ids && id < ORIGIN_FIRST_MIXED);
    node->hash = hash;
    node->id = id;
    VG_(HT_add_node)(by_hash, node);
    return node;
}

ReadNode *node_add_read(UWord hash) {
    static ULong last_source_id;
    ReadNode *read = (ReadNode *)add(hash, sizeof *read);
    if (read != NULL) {
        read->node.read = read;
        read->source.id = ++last_source_id;
    }
    return read;
}

static Bool has_copy(const Node *node, const Copy *copy) {
    for (; node->parent != NULL; node = node->parent)
        if (node->copy.into == copy->into && (copy->into != NULL || node->copy.trace == copy->trace))
            return True;
    return False;
}

static Node *choose_parent(Node *from, const Copy *copy) {
    Node *parent = from->is_last ? from->parent : from;
    if (copy->into != NULL && from->n_copies >= SHORT_HISTORY)
        while (parent->parent != NULL && parent->copy.into == NULL)
            parent = parent->parent;
    return parent;
}

static UInt find_copy(UInt from_id, const Copy *copy) {
    Node *from = nodes[from_id];
    if (from == NULL || has_copy(from, copy) || (from->is_last && from->copy.into != NULL && copy->into == NULL) ||
        (copy->into != NULL && copy->into == from->read->source.object.tag))
        return from_id;
    Node *parent = choose_parent(from, copy);
    Bool omits = parent != from;
    UWord hash = hash_add(hash_add(parent->hash + omits + 2 * from->times_zero, (UWord)copy->trace), (UWord)copy->into);
    Node *node = node_find(hash);
    if (node != NULL)
        return node->id;
    node = add(hash, sizeof *node);
    if (node == NULL)
        return from_id;
    node->read = parent->read;
    node->parent = parent;
    node->copy = (Copy){copy->trace, tag_retain(copy->into)};
    tl_assert(parent->n_copies < HISTORY_MAX_COPIES);
    node->n_copies = parent->n_copies + 1;
    node->times_zero = from->times_zero;
    node->copies_omitted = omits || parent->copies_omitted;
    if (copy->into != NULL)
        node->is_last = node->n_copies == HISTORY_MAX_COPIES;
    else
        node->is_last = node->n_copies >= MOST_PLAIN_COPIES || node->read->n_branches >= MOST_BRANCHES;
    node->read->n_branches += !node->is_last;
    return node->id;
}

UInt node_copy(UInt from, const Copy *copy, UWord key) {
    RecentCopy *recent = node_recent_copy(from, key);
    if (recent->key != (key ^ from))
        *recent = (RecentCopy){key ^ from, find_copy(from, copy)};
    return recent->to;
}

/* A copy node gets a twin. A read node owns its source, so it gets a child that stands for no copy. */
Origin origin_times_zero(Origin origin) {
    Node *from = nodes[origin_node(origin)];
    if (from == NULL || from->times_zero)
        return origin;
    UWord hash = hash_add(from->hash, 0);
    Node *node = node_find(hash);
    if (node == NULL) {
        node = add(hash, sizeof *node);
        if (node == NULL)
            return origin;
        node->read = from->read;
        node->parent = from->parent != NULL ? from->parent : from;
        node->copy = (Copy){from->copy.trace, tag_retain(from->copy.into)};
        node->n_copies = from->n_copies;
        node->is_last = from->is_last;
        node->copies_omitted = from->copies_omitted;
        node->times_zero = True;
        node->read->n_branches += !node->is_last;
    }
    return origin_with_node(origin, node->id);
}

void node_mark(UInt id) {
    for (Node *node = nodes[id]; node != NULL && !node->is_marked; node = node->parent)
        node->is_marked = True;
}

static void destroy(Node *node) {
    if (node->parent == NULL) {
        Source *source = &((ReadNode *)node)->source;
        tag_release(source->object.tag);
        VG_(free)(source->host);
        VG_(free)(source->unwritten.runs);
        VG_(free)(source->sample.bytes);
    }
    tag_release(node->copy.into);
    VG_(HT_remove)(by_hash, node->hash);
    VG_(addToXA)(free_ids, &node->id);
    nodes[node->id] = NULL;
    VG_(free)(node);
}

void nodes_sweep(void) {
    CACHE_CLEAR(node_recent_copies);
    CACHE_CLEAR(recent_nodes);
    nodes_sweeps++;
    for (UInt id = 0; id < n_ids; id++) {
        const Node *node = nodes[id];
        if (node != NULL && !node->is_marked && node->parent != NULL && !node->is_last)
            node->read->n_branches--;
    }
    for (UInt id = 0; id < n_ids; id++) {
        Node *node = nodes[id];
        if (node != NULL && !node->is_marked)
            destroy(node);
        else if (node != NULL)
            node->is_marked = False;
    }
}
