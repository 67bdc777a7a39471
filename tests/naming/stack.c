#include "expect.h"
#include <alloca.h>
#include <sys/stat.h>

struct point { int x, y; };
struct job { long id; struct point at; int priority, retries; };

static APART void scalars(void) {
    int before = 1;
    long count; // ORIGIN
    int after = 2;
    escape(&before), escape(&count), escape(&after);
    USE(count); // variable=count type=long path= size=8 offset=0
}

static APART void two_variables(void) {
    struct job first; // ORIGIN
    first.id = 1, first.at.x = 2, first.priority = 3;
    escape(&first);
    USE(first.at.y); // variable=first type=job path=at.y field=point::y offset=12 unwritten_members=retries
    struct job second; // ORIGIN
    escape(&second);
    USE(second.at.y); // variable=second field=point::y
}

static APART void arrays(void) {
    short cube[3][4][5]; // ORIGIN
    escape(cube);
    for (int i = 1; i < 3; i++)
        USE(cube[i][2][3]); // variable=cube type=short[3][4][5] index=1,2,3
    struct job queue[300]; // ORIGIN
    escape(queue);
    for (int i = 7; i < 300; i++)
        USE(queue[i].retries); // variable=queue path=[7].retries
}

INLINED void inner(void) {
    struct point corner; // ORIGIN
    escape(&corner);
    USE(corner.y); // variable=corner field=point::y
}
static APART void inlined(void) {
    long other = 4;
    escape(&other);
    inner();
    escape(&other);
}

static APART void shared_slots(void) {
    {
        long earlier[40];
        escape(earlier);
    }
    {
        float later[200]; // ORIGIN
        escape(later);
        USE(later[30]); // variable=later index=30
    }
    {
        struct job last[4] = {{0}};
        escape(last);
    }
}

static APART void variable_length(int n) {
    double weights[n]; // ORIGIN
    escape(weights);
    USE(weights[4]); // variable=weights index=4 field_type=double
    struct point path[n]; // ORIGIN
    escape(path);
    USE(path[2].y); // variable=path field=point::y index=2
}

static APART void variable_rows(int n) {
    struct point table[n][n]; // ORIGIN
    escape(table);
    USE(table[2][1].x); // variable=table field=point::x
}

static APART void with_alloca(int n) {
    int *scratch = alloca(n * sizeof *scratch); // ORIGIN
    escape(scratch);
    USE(scratch[3]); // variable=scratch index=3
}

static APART void with_fixed_alloca(void) {
    struct job *one = alloca(sizeof *one); // ORIGIN
    escape(one);
    USE(one->priority); // variable=one field=job::priority
}

static struct job saved;
static APART void save(const struct job *job) { saved = *job; }
static APART void returns(void) {
    struct job request; // ORIGIN
    request.id = 1;
    escape(&request);
    save(&request);
    escape(&saved);
}
static APART void after_return(void) {
    USE(saved.retries); // variable=request field=job::retries
}

static APART void over_aligned(int n) {
    _Alignas(64) float lanes[16]; // ORIGIN
    escape(lanes);
    USE(lanes[n]); // variable=lanes index=6
}

static APART void many(long a, long b, long c, long d, long e, long f, long g, const struct point *p);
static APART void pushes_arguments(void) {
    long guard[3] = {1, 2, 3};
    struct point pushed; // ORIGIN
    escape(guard), escape(&pushed);
    many(opaque(1), opaque(2), opaque(3), opaque(4), opaque(5), opaque(6), opaque(7), &pushed);
    escape(guard);
}
static APART void many(long a, long b, long c, long d, long e, long f, long g, const struct point *p) {
    USE(p->x + a + b + c + d + e + f + g); // variable=pushed field=point::x
}

static APART void leaf(int n) {
    volatile int bins[8]; // ORIGIN
    bins[0] = 1;
    USE(bins[n]); // variable=bins index=6
}

static APART void system_type(void) {
    struct stat info; // ORIGIN
    stat("/dev/null/none", &info);
    USE(info.st_mtim.tv_nsec); // variable=info type=stat path=st_mtim.tv_nsec field=timespec::tv_nsec
}

int main(void) {
    scalars();
    two_variables();
    arrays();
    inlined();
    shared_slots();
    variable_length(opaque(6));
    variable_rows(opaque(6));
    with_alloca(opaque(6));
    with_fixed_alloca();
    returns();
    after_return();
    over_aligned(opaque(6));
    pushes_arguments();
    leaf(opaque(6));
    system_type();
    return 0;
}
