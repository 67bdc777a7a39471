#include "expect.h"
#include <malloc.h>

struct conn { int fd; short port; char state; long retries; double timeout; };
typedef struct { float x, y, z; } vec3;
struct server { int id; struct conn *conns; float *weights; void *blob; struct conn *by_port[4]; };

static APART void into_variable(void) {
    struct conn *c = malloc(sizeof *c); // ORIGIN
    c->fd = 3, c->port = 80, c->state = 0;
    escape(c);
    USE(c->retries); // variable=c type=conn path=retries field=conn::retries field_type=long offset=8 size=24 unwritten_members=timeout
    USE(c->timeout); // field=conn::timeout unwritten_members=retries
    USE(((char *)c)[7]); // type=conn padding=true field=
}

static APART void into_member(struct server *s) {
    s->conns = malloc(opaque(1000) * sizeof *s->conns); // ORIGIN
    for (int i = 0; i < 1000; i++) s->conns[i].fd = i;
    escape(s);
    for (int i = 5; i < 1000; i++)
        USE(s->conns[i].port); // variable=s->conns type=conn[1000] path=[5].port field=conn::port index=5
    s->by_port[2] = malloc(sizeof(struct conn)); // ORIGIN
    escape(s);
    USE(s->by_port[2]->fd); // variable=s->by_port[2] field=conn::fd
}

static APART void *xmalloc(size_t size) {
    void *p = malloc(size);
    if (p == NULL) { fprintf(stderr, "no memory\n"); exit(2); }
    return p;
}
static APART void *allocate_array(size_t count, size_t each) {
    if (count > SIZE_MAX / each) abort();
    void *memory = xmalloc(count * each);
    escape(&count);
    return memory;
}
static APART float *new_floats(int n) {
    float *result = allocate_array(n, sizeof *result);
    escape(&n);
    return result;
}

static APART void behind_wrappers(struct server *s) {
    vec3 *corners = allocate_array(opaque(8), sizeof *corners); // ORIGIN
    escape(corners);
    USE(corners[3].y); // variable=corners type=vec3[8] field=vec3::y index=3
    s->weights = new_floats(20); // ORIGIN
    escape(s);
    USE(s->weights[19]); // variable=s->weights type=float[20] index=19 field=
}

struct prefix { size_t size; uint64_t magic; };
static APART void *counted_malloc(size_t size) {
    struct prefix *header = malloc(sizeof *header + size);
    header->size = size, header->magic = 7;
    return header + 1;
}
static APART void *aligned_by_hand(size_t size) {
    char *raw = malloc(size + 64);
    void **start = (void **)(((uintptr_t)raw + 64) & ~(uintptr_t)63);
    start[-1] = raw;
    return start;
}
static APART int through_argument(void **out, size_t size) { return (*out = malloc(size)) == NULL; }

static APART void behind_odd_wrappers(void) {
    struct conn *pair = counted_malloc(2 * sizeof *pair); // ORIGIN
    escape(pair);
    USE(pair[1].retries); // variable=pair field=conn::retries index=1
    double *lanes = aligned_by_hand(opaque(16) * sizeof *lanes); // ORIGIN
    escape(lanes);
    USE(lanes[9]); // variable=lanes index=9 field_type=double
    vec3 *normal;
    if (through_argument((void **)&normal, sizeof *normal)) abort(); // ORIGIN
    escape(normal);
    USE(normal->z); // variable=normal field=vec3::z
}

static APART void aligned(struct server *s) {
    int16_t *samples;
    if (posix_memalign((void **)&samples, 32, 64 * sizeof *samples)) abort(); // ORIGIN
    escape(samples);
    USE(samples[40]); // variable=samples type=int16_t[64] index=40
    if (posix_memalign((void **)&s->weights, 32, 64)) abort(); // ORIGIN
    escape(s);
    USE(s->weights[2]); // variable=s->weights type=float[16] index=2
    unsigned *marks = memalign(64, 64); // ORIGIN
    escape(marks);
    USE(marks[15]); // variable=marks index=15
}

static APART void grown(struct server *s, int count) {
    struct conn *bigger = realloc(s->conns, count * sizeof *bigger); // ORIGIN
    if (bigger == NULL) return;
    s->conns = bigger;
    escape(s);
    USE(s->conns[count - 1].fd); // variable=s->conns field=conn::fd index=1001
}

struct message { uint32_t length, kind; vec3 points[]; };
struct old_message { uint16_t length; char text[1]; };
struct header { uint32_t length, checksum; };

static APART void flexible(int n) {
    struct message *m = malloc(sizeof *m + n * sizeof(vec3)); // ORIGIN
    m->length = n;
    escape(m);
    USE(m->points[4].z); // type=message path=points[4].z field=vec3::z index=4
    USE(m->kind); // field=message::kind
    struct old_message *old = malloc(sizeof *old + n + 2); // ORIGIN
    escape(old);
    USE(((volatile char *)old->text)[opaque(5)]); // path=text[5] field=old_message::text
    struct header *h = malloc(sizeof *h + opaque(32)); // ORIGIN
    escape(h);
    USE(h->checksum); // type=header field=header::checksum
    USE(((char *)(h + 1))[12]); // field= offset=20
}

static APART int payload_byte(const unsigned char *payload) { return payload[9]; }
static APART void payload_of_fixed_size(void) {
    struct header *h = malloc(sizeof *h + 64); // ORIGIN
    h->length = 64, h->checksum = 0;
    escape(h);
    USE(payload_byte((unsigned char *)h + opaque(sizeof *h))); // certain=false
}

static long *totals;
struct { int count; vec3 *points; } cloud;

static APART void into_globals(void) {
    totals = malloc(80); // ORIGIN
    escape(&totals);
    USE(totals[6]); // variable=totals type=long[10] index=6
    cloud.points = malloc(opaque(3) * sizeof(vec3)); // ORIGIN
    escape(&cloud);
    USE(cloud.points[1].x); // variable=cloud.points field=vec3::x
}

static APART void matrices(int n) {
    double (*grid)[5] = malloc(n * sizeof *grid); // ORIGIN
    escape(grid);
    USE(grid[2][3]); // variable=grid type=double[6][5] index=2,3
    int **rows = malloc(n * sizeof *rows);
    for (int i = 0; i < n; i++)
        rows[i] = malloc(n * sizeof **rows); // ORIGIN
    escape(rows);
    for (int i = 0; i < n; i++)
        USE(rows[i][4]); // variable=rows[]|*rows type=int[6] index=4
    char *text = malloc(n + 10); // ORIGIN
    escape(text);
    USE(text[12]); // variable=text type=char[16] index=12
}

struct base { int kind; int flags; };
struct circle { struct base base; int radius; int colour; };
static APART struct base *new_circle(void) {
    struct circle *made = malloc(sizeof *made); // ORIGIN
    made->base.kind = 1;
    made->radius = 2;
    return &made->base;
}

static APART void embedded_base(void) {
    struct base *shape = new_circle();
    escape(shape);
    USE(((struct circle *)shape)->colour); // type=circle field=circle::colour
}

static APART void untyped(struct server *s) {
    s->blob = malloc(sizeof(struct conn)); // ORIGIN
    escape(s);
}
static APART void read_blob(const struct conn *c) {
    USE(c->timeout); // variable=s->blob field=conn::timeout certain=false
}

static APART void after_free(void) {
    struct conn *gone = malloc(sizeof *gone); // ORIGIN
    escape(gone);
    struct conn copy = *gone;
    escape(&copy);
    free(gone);
    escape(malloc(sizeof *gone));
    USE(copy.retries); // variable=gone field=conn::retries
}

int main(void) {
    struct server s;
    into_variable();
    into_member(&s);
    grown(&s, opaque(1002));
    behind_wrappers(&s);
    behind_odd_wrappers();
    aligned(&s);
    flexible(opaque(6));
    payload_of_fixed_size();
    into_globals();
    matrices(opaque(6));
    embedded_base();
    untyped(&s);
    read_blob(s.blob);
    after_free();
    return 0;
}
