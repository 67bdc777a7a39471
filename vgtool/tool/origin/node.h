/* The nodes that origins point to. A read node is a source; each copy node adds one step of history to its parent.
   Nodes are interned, so a loop makes no new ones, and collected when no shadow refers to them. */
#ifndef UNDEFGRIND_ORIGIN_NODE_H
#define UNDEFGRIND_ORIGIN_NODE_H

#include "origin/origin.h"
#include "origin/source.h"

/* A position is POSITION_BIAS + the distance in bits from its source's base. In a shared source that takes SERIAL_SHIFT
   bits, and above them a serial number tells the objects apart. */
enum { POSITION_BIAS = 256, SERIAL_SHIFT = 15, SERIAL_BITS = ORIGIN_POSITION_BITS - SERIAL_SHIFT };
#define SERIAL_MASK (((1ULL << SERIAL_BITS) - 1) << SERIAL_SHIFT)

typedef struct Node {
    struct Node *next;
    UWord hash;
    struct ReadNode *read;
    struct Node *parent; /* NULL in a read node */
    Copy copy;
    UInt id;
    UChar n_copies;
    Bool is_last;        /* the history is full: a further copy takes this one's place */
    Bool copies_omitted; /* here or in a parent */
    Bool times_zero;     /* here or earlier, the value was multiplied by a zero */
    Bool is_marked;
} Node;

typedef struct ReadNode {
    Node node;
    Source source;
    SizeT base; /* in bytes from the object's start */
    Bool is_shared;
    UInt n_branches; /* copy nodes below it that may get children */
} ReadNode;

/* By id. NULL for ORIGIN_NODE_UNKNOWN. */
extern Node **nodes;

static inline Origin origin_with_node(Origin origin, UInt node) {
    return (Origin){(origin.raw & (ORIGIN_POSITION_MASK | ORIGIN_GRAIN_MASK)) | (ULong)node << ORIGIN_NODE_SHIFT};
}

void nodes_init(void);

Node *node_find(UWord hash);

/* A read node that is blank but for its identity, or NULL if there are too many nodes. */
ReadNode *node_add_read(UWord hash);

/* The node of a value that had node `from` and was then copied. `key` is a hash that stands for this `copy` alone. */
UInt node_copy(UInt from, const Copy *copy, UWord key);

/* What node_copy has answered lately. */
typedef struct {
    UWord key; /* its `key ^ from` */
    UInt to;
} RecentCopy;

enum { N_RECENT_COPIES = 1 << 15 };
extern RecentCopy node_recent_copies[N_RECENT_COPIES];

static inline RecentCopy *node_recent_copy(UInt from, UWord key) {
    return &node_recent_copies[(key ^ from) % N_RECENT_COPIES];
}

UInt nodes_in_use(void);
void node_mark(UInt id);

/* Frees the nodes that were not marked since the last sweep. */
void nodes_sweep(void);

/* How often that has happened. An id may stand for another node afterwards. */
extern ULong nodes_sweeps;

#endif
