/* Pointers and structs that change hands before they have a name. */
#include "expect.h"
#include <immintrin.h>

struct matrix { int rows, cols; double *cells; size_t stride; };
struct slice { size_t length; int *items; };

static APART struct matrix matrix_new(int rows, int cols) {
    struct matrix m;
    m.rows = rows, m.cols = cols, m.stride = cols;
    m.cells = malloc(sizeof(double) * rows * cols); // ORIGIN
    return m;
}
static APART void returned_in_memory(void) {
    struct matrix a = matrix_new(opaque(3), opaque(4));
    escape(a.cells);
    USE(a.cells[7]); // variable=m.cells|matrix::cells index=7
}

static APART struct slice slice_new(size_t length) {
    return (struct slice){length, malloc(length * sizeof(int))}; // ORIGIN
}
static APART void returned_in_registers(void) {
    struct slice s = slice_new(opaque(9));
    escape(s.items);
    USE(s.items[8]); // variable=slice::items|s.items index=8
}

struct outcome { long value, extra; int code, line; };
static APART struct outcome parse(int n) {
    struct outcome result; // ORIGIN
    escape(&result);
    result.value = n, result.extra = 0, result.code = 0;
    return result;
}
static APART void built_by_callee(void) {
    struct outcome got = parse(opaque(2));
    escape(&got);
    USE(got.line); // variable=result|got field=outcome::line
}

struct entry { long key; int hits, misses; };
struct array { void *items; size_t each, count; };
static APART void *array_push(struct array *array) {
    array->items = realloc(array->items, array->each * (array->count += 4)); // ORIGIN
    return (char *)array->items + array->each * (array->count - 4);
}
APART void array_get(const struct array *array, size_t i, void *out) {
    memcpy(out, (char *)array->items + i * array->each, array->each);
    escape(out);
}
static APART void generic_container(void) {
    struct array entries = {NULL, opaque(sizeof(struct entry)), 0};
    escape(array_push(&entries));
    struct entry copy;
    array_get(&entries, 2, &copy);
    USE(copy.misses); // variable=array->items field=entry::misses index=2 certain=false
}

struct allocator { void *(*get)(void *, size_t); void *state; };
static APART void *system_get(void *state, size_t size) { return malloc(size); }
struct node { struct node *next; int depth, colour; };
struct tree { struct allocator memory; struct node *root; };
static APART void through_callback(struct tree *tree) {
    tree->root = tree->memory.get(tree->memory.state, sizeof(struct node));
    tree->root->next = tree->memory.get(tree->memory.state, sizeof(struct node)); // ORIGIN
    escape(tree);
    USE(tree->root->next->colour); // variable=tree->root->next field=node::colour
}

struct layer { int size; float *weights, *bias, *gradient; };
static APART struct layer *layer_new(int size) {
    struct layer *layer = calloc(1, sizeof *layer);
    layer->size = size;
    layer->weights = calloc(size, sizeof(float));
    layer->bias = malloc(size * sizeof(float)); // ORIGIN
    layer->gradient = calloc(size, sizeof(float));
    if (!layer->weights || !layer->bias || !layer->gradient) {
        free(layer->weights), free(layer->bias), free(layer->gradient), free(layer);
        return NULL;
    }
    return layer;
}
static APART void among_siblings(void) {
    struct layer *hidden = layer_new(opaque(12));
    USE(hidden->bias[11]); // variable=layer->bias index=11
}

static APART void vector_memory(void) {
    float *taps = _mm_malloc(32 * sizeof(float), 32); // ORIGIN
    _mm_store_ps(taps, _mm_setzero_ps());
    escape(taps);
    USE(taps[5]); // variable=taps index=5 certain=any
}

struct text { char *bytes; size_t used, capacity; };
static APART void reserve(struct text *text, size_t capacity) {
    char *grown = malloc(capacity); // ORIGIN
    if (text->used) memcpy(grown, text->bytes, text->used);
    free(text->bytes);
    text->bytes = grown, text->capacity = capacity;
}
static APART void replaced_buffer(void) {
    struct text text = {0};
    reserve(&text, opaque(32));
    USE(text.bytes[20]); // variable=grown index=20
}

static APART struct node *node_new(void) { return malloc(sizeof(struct node)); } // ORIGIN
static APART void *make_any(void) { return node_new(); }
static APART void tail_calls(void) {
    void *any = make_any();
    escape(any);
    USE(((int *)any)[2]); // variable=any field=node::depth
}

struct limits { int soft, hard; long window; };
static APART void copied_member(void) {
    struct limits limits; // ORIGIN
    escape(&limits);
    int hard = limits.hard;
    USE(hard); // variable=limits field=limits::hard
}

int main(void) {
    struct tree tree = {{system_get, NULL}, NULL};
    returned_in_memory();
    returned_in_registers();
    built_by_callee();
    generic_container();
    escape(&tree);
    through_callback(&tree);
    among_siblings();
    vector_memory();
    replaced_buffer();
    tail_calls();
    copied_member();
    return 0;
}
