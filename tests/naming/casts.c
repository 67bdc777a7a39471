/* C's ways to make a pointer's declared type mislead: casts, unions of pointers, and blocks that are carved up. */
#include "expect.h"

struct arena {
    char *next, *end;
};

static APART void grow(struct arena *arena) {
    arena->next = malloc(128);
    arena->end = arena->next + 128;
}

static APART void *take(struct arena *arena, int size) {
    if (arena->end - arena->next < size)
        grow(arena);
    arena->next += size;
    return arena->next - size;
}

struct node {
    int kind, line;
};
struct call {
    struct node node;
    int n_arguments, is_tail;
};

static APART struct node *make_call(struct arena *arena) {
    struct call *call = take(arena, sizeof *call);
    call->node.kind = call->node.line = 0;
    return &call->node;
}

/* Each member is one finding, whichever function made the arena grow. */
static APART void visit(struct node *node) {
    USE(((struct call *)node)->is_tail);     // field=call::is_tail host.size=128
    USE(((struct call *)node)->n_arguments); // field=call::n_arguments
}

static APART void parse(struct arena *arena) {
    for (int i = 0; i < 8; i++)
        visit(make_call(arena));
}

static APART void inline_calls(struct arena *arena) {
    for (int i = 0; i < 9; i++)
        visit(make_call(arena));
}

struct literal {
    struct node node;
    int width, value;
};

static APART struct node *new_node(int size) {
    struct node *node = malloc(size);
    node->kind = node->line = 0;
    return node;
}

static APART void fold(struct node *node) {
    USE(((struct literal *)node)->value); // field=literal::value size=16
}

struct set {
    char *name;
    void *gadget;
};
struct variable {
    char *name;
    void *array;
};
struct bound {
    int low, high;
    long step;
};
struct statement {
    int kind;
    union {
        struct set *set;
        struct variable *variable;
        struct bound *bound;
    } as;
};

static APART void execute(struct statement *statement) {
    USE((long)statement->as.variable->array); // field=variable::array
}

static APART void add_bound(struct statement *statement) {
    statement->as.bound = malloc(sizeof(struct bound));
    statement->as.bound->low = 1;
}

static APART void through_a_union(void) {
    struct arena arena = {0};
    struct statement statement = {1, .as.variable = take(&arena, sizeof(struct variable))};
    statement.as.variable->name = NULL;
    execute(&statement);
    add_bound(&statement);
    USE(statement.as.bound->step); // field=bound::step variable=statement->as.bound
}

struct cell {
    struct cell *next;
    size_t size;
};
struct connection {
    int fd, state;
    long deadline;
    void *user;
};

static APART void tick(struct connection *connection) {
    USE(connection->deadline); // field=connection::deadline host.offset=112
}

static APART void behind_headers(void) {
    struct cell *cells = malloc(opaque(10) * 3 * sizeof *cells);
    for (int i = 0; i < 10; i++)
        cells[3 * i] = (struct cell){NULL, 32};
    struct connection *connection = (struct connection *)(cells + 3 * opaque(2) + 1);
    connection->fd = connection->state = 0;
    connection->user = NULL;
    tick(connection);
}

struct neuron {
    float weight, bias;
    int n_inputs;
};
struct point {
    float x, y;
};

static APART void evaluate(struct neuron *neuron, struct point *point) {
    USE(neuron->bias); // field=neuron::bias variable=workspace
    USE(point->y);     // field= variable=workspace index=11
}

static APART void in_a_workspace(void) {
    float *workspace = malloc(4096);
    escape(workspace);
    struct neuron *neuron = (struct neuron *)(workspace + opaque(100));
    neuron->weight = workspace[10] = 0;
    neuron->n_inputs = 0;
    evaluate(neuron, (struct point *)(workspace + opaque(10)));
}

struct layer {
    int rank;
    float scales[4];
    int shape[4];
};

static APART void measure(struct layer *layer, int axis) {
    USE(layer->shape[axis]); // field=layer::shape index=3 certain=any
}

int main(void) {
    struct arena arena = {0};
    parse(&arena);
    inline_calls(&arena);
    struct node *node = new_node(opaque(sizeof(struct literal)));
    ((struct literal *)node)->width = 1;
    fold(node);
    through_a_union();
    behind_headers();
    in_a_workspace();
    struct layer *layer = take(&arena, sizeof *layer);
    memset(layer, 0, sizeof *layer - sizeof(int));
    measure(layer, opaque(3));
    return 0;
}
