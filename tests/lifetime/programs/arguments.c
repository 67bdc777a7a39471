/* Undefined scalars that are passed or returned and never decide anything, and calls that only look like those. */
#include <stdbool.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

struct job {
    int id, weight;
    double share;
    bool urgent;
    char grade;
    long seventh;
    void *owner;
    short result;
    float ratio;
};
struct padded {
    char tag;
    long value;
};
struct pair {
    int set, unset;
};

volatile long sink;
volatile double float_sink;
void *volatile pointer_sink;

APART void take_int(int id, int weight) {
    sink = id, sink = weight;
}
APART void take_double(float scale, int id, double share) {
    float_sink = scale, sink = id, float_sink = share;
}
APART void take_bool(bool urgent) {
    sink = urgent;
}
APART void take_after_struct(struct padded key, void *owner) {
    sink = key.value, pointer_sink = owner;
}
APART void take_many(int a, int b, int c, int d, int e, int f, long seventh, char grade) {
    sink = a + b + c + d + e + f, sink = seventh, sink = grade;
}
APART short give_short(const struct job *job) {
    return job->result;
}
APART float give_float(const struct job *job) {
    if (job->id < 0)
        return 0;
    return job->ratio;
}

APART struct pair give_pair(struct pair pair) {
    return pair;
}
APART void take_narrow(char low) {
    sink = low;
}
APART void take_only_unused(long unused) {
    sink = 0;
}
APART void take_unused(int used, int unused) {
    sink = used;
}
APART void take_pair_then_unused(struct pair pair) {
    sink = pair.set;
    take_only_unused(1);
    sink = 0;
}
APART static int drop_unused(long unused, int used) {
    sink = used;
    return used;
}
/* C allows this as long as no caller takes the result. */
APART int fall_off(const struct pair *pair) {
    sink = pair->set;
    if (pair->set > 1)
        return 1;
}

static void bugs(struct job *job) {
    void (*volatile indirect)(bool) = take_bool;
    struct padded key = {1, 2};
    take_int(job->id, job->weight);               // USE weight
    take_double(1, job->id, job->share);          // USE share
    indirect(job->urgent);                        // USE urgent
    take_after_struct(key, job->owner);           // USE owner
    take_many(1, 2, 3, 4, 5, 6, job->seventh, 7); // USE seventh
    take_many(1, 2, 3, 4, 5, 6, 7, job->grade);   // USE grade
    sink = give_short(job);                       // USE result
    float_sink = give_float(job);                 // USE ratio
}

static void correct(struct padded *key, struct pair *pair) {
    key->tag = 1, key->value = 2, pair->set = 1;
    take_after_struct(*key, NULL);
    sink = give_pair(*pair).set;
    take_narrow((char)*(volatile int *)key);
    sink = *(volatile int *)&pair->unset;
    take_unused(1, 2);
    take_pair_then_unused(*pair);
    drop_unused(sink = 3, pair->set);
    sink = *(volatile int *)&pair->unset;
    fall_off(pair);
}

int main(void) {
    struct job *volatile job = malloc(sizeof *job);
    struct padded *volatile key = malloc(sizeof *key);
    struct pair *volatile pair = malloc(sizeof *pair);
    job->id = 1;
    correct(key, pair);
    bugs(job);
}
