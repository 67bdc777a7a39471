/* Everyday bugs, one in each function. The argument "other" adds one that no stored file knows. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#define NOINLINE __attribute__((noinline))

struct job {
    char state;
    int retries;
    long deadline;
};

static volatile int taken;

NOINLINE static void look_at(const volatile int *value) {
    if (*value == 7)
        taken++;
}

NOINLINE static void heap_field(void) {
    struct job *job = malloc(sizeof *job);
    job->state = 1;
    look_at(&job->retries);
    free(job);
}

NOINLINE static void heap_array(void) {
    int *counts = malloc(10 * sizeof *counts);
    counts[0] = 0;
    look_at(&counts[6]);
    free(counts);
}

NOINLINE static void stack_variable(void) {
    int limit;
    look_at(&limit);
}

NOINLINE static void written_padding(void) {
    struct job *job = malloc(sizeof *job);
    job->state = 1;
    job->retries = 2;
    job->deadline = 3;
    int sink = open("/dev/null", O_WRONLY);
    taken += write(sink, job, sizeof *job) < 0;
    close(sink);
    free(job);
}

NOINLINE static void read_after_free(void) {
    int *volatile stale = malloc(8 * sizeof *stale);
    free(stale);
    look_at(&stale[5]);
}

NOINLINE static void double_free(void) {
    void *volatile block = malloc(24);
    free(block);
    free(block);
}

NOINLINE static void marked_secret(void) {
    static int key[2] = {1, 2};
    VALGRIND_MAKE_MEM_UNDEFINED(key, sizeof key);
    if (*(volatile int *)&key[0] == 7)
        puts("first");
    look_at(&key[1]);
}

NOINLINE static void told_apart_by_lines(void) {
    for (volatile int turn = 0; turn < 2; turn++) {
        struct job *job;
        if (turn == 0)
            job = malloc(sizeof *job);
        else
            job = realloc(malloc(1), sizeof *job);
        look_at(&job->retries);
        free(job);
    }
}

NOINLINE static void variables_of_one_name(void) {
    {
        int count;
        look_at(&count);
    }
    {
        int count;
        look_at(&count);
    }
}

NOINLINE static void other_bug(void) {
    struct job *job = malloc(sizeof *job);
    look_at(&job->retries); // OTHER
    free(job);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "other") == 0)
        other_bug();
    heap_field();
    heap_array();
    stack_variable();
    written_padding();
    read_after_free();
    double_free();
    marked_secret();
    told_apart_by_lines();
    variables_of_one_name();
    return 0;
}
