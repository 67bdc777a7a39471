/* The usual ways to lose memory in C. A marker gives the kind of leak, and the names that its finding must have. */
#define _GNU_SOURCE
#include <dirent.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP __attribute__((noinline)) static
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

static volatile int fails = 1, five = 5;

struct session {
    int fd;
    char *user;
    long opened;
};

STEP struct session *session_open(const char *user) {
    struct session *session = calloc(1, sizeof *session); // definite: session
    session->user = strdup(user);                         // indirect: user
    KEEP(session);
    if (fails)
        return NULL;
    return session;
}

struct record {
    char *title;
    double *weights;
    int id;
};

STEP void free_only_the_outside(void) {
    struct record *record = malloc(sizeof *record);
    record->title = strdup("a title");               // definite: title
    record->weights = malloc(five * sizeof(double)); // definite: weights double
    KEEP(record);
    free(record);
}

struct link {
    struct link *next;
    int key;
};
static struct link *chain;

STEP void push(int key) {
    struct link *link = malloc(sizeof *link); // definite: link, indirect: link
    *link = (struct link){chain, key};
    chain = link;
}

STEP void drop_the_chain(void) {
    for (int i = 0; i < five; i++)
        push(i);
    KEEP(chain);
    chain = NULL;
}

struct tree {
    struct tree *left, *right;
    int depth;
};

STEP struct tree *grow(int depth) {
    if (depth == 0)
        return NULL;
    struct tree *tree = malloc(sizeof *tree); // definite: tree, indirect: tree
    tree->left = grow(depth - 1);
    tree->right = grow(depth - 1);
    tree->depth = depth;
    return tree;
}

STEP void *xmalloc(size_t size) {
    void *block = malloc(size);
    if (block == NULL)
        abort();
    return block;
}

struct token {
    int kind;
    const char *text;
};
struct span {
    long from, to;
};

STEP void behind_a_wrapper(void) {
    struct token *token = xmalloc(sizeof *token); // definite: token
    token->kind = 1;
    KEEP(token);
    struct span *spans = xmalloc(five * sizeof *spans); // definite: span spans
    spans[1].to = 2;
    KEEP(spans);
}

struct sample {
    float value;
    int time;
};

STEP void grown(void) {
    struct sample *samples = NULL;
    for (int n = 1; n <= five; n++) {
        samples = realloc(samples, n * sizeof *samples); // definite: sample samples
        samples[n - 1] = (struct sample){0, n};
    }
    KEEP(samples);
}

struct config {
    int verbose;
    char name[20];
};
struct config *config;

STEP void load_config(void) {
    config = malloc(sizeof *config); // definite: config, reachable: config
    config->verbose = 1;
}

STEP void overwritten(void) {
    for (int i = 0; i < five; i++)
        load_config();
}

struct packet {
    unsigned length;
    unsigned char body[];
};
unsigned char *cursor;

STEP void only_the_inside(void) {
    struct packet *packet = malloc(sizeof *packet + 60); // possible: packet
    packet->length = 60;
    KEEP(packet);
    cursor = packet->body;
}

struct job {
    int number;
    long result;
};

static void *work(void *argument) {
    struct job *job = malloc(sizeof *job); // definite: job
    job->number = 1;
    return job;
}

STEP void result_of_a_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_join(thread, NULL);
}

static jmp_buf on_error;
struct parser {
    int line, column;
    char *at;
};

STEP void parse(void) {
    struct parser *parser = calloc(1, sizeof *parser); // definite: parser
    KEEP(parser);
    if (fails)
        longjmp(on_error, 1);
    free(parser);
}

STEP void jumped_over(void) {
    if (setjmp(on_error) == 0)
        parse();
}

STEP void rows_left_behind(void) {
    int **rows = malloc(five * sizeof *rows);
    for (int i = 0; i < five; i++)
        rows[i] = calloc(five, sizeof **rows); // definite: rows int
    KEEP(rows);
    free(rows);
}

struct lane {
    float values[16];
};

STEP void through_an_argument(void) {
    struct lane *lanes;
    if (posix_memalign((void **)&lanes, 64, 4 * sizeof *lanes) != 0) // definite: lane lanes
        abort();
    KEEP(lanes);
    char *message;
    if (asprintf(&message, "%d", five) < 0) // definite: message
        abort();
    KEEP(message);
    char *line = NULL;
    size_t capacity = 0;
    FILE *file = fmemopen("text\n", 5, "r");
    getline(&line, &capacity, file); // definite: line
    KEEP(line);
    fclose(file);
}

typedef struct {
    int width, height;
} Size;

STEP Size *size_new(void) {
    return calloc(1, sizeof(Size)); // definite: Size
}

STEP char *copy_of(const char *text) {
    return strdup(text); // definite: copy char
}

STEP void from_the_library(void) {
    const char *volatile text = "text";
    char *copy = copy_of(text);
    KEEP(copy);
    DIR *folder = opendir("."); // definite: folder
    KEEP(folder);
}

struct chunk {
    size_t size, check;
};
struct vertex {
    double x, y, z;
};

STEP void *counted_alloc(size_t size) {
    struct chunk *chunk = xmalloc(sizeof *chunk + size);
    *chunk = (struct chunk){size, ~size};
    return chunk + 1;
}

STEP void behind_a_header(void) {
    struct vertex *vertex = counted_alloc(sizeof *vertex); // definite: vertex
    vertex->x = 1;
    KEEP(vertex);
}

int main(void) {
    session_open("me");
    free_only_the_outside();
    drop_the_chain();
    KEEP(grow(five));
    behind_a_wrapper();
    grown();
    overwritten();
    only_the_inside();
    result_of_a_thread();
    jumped_over();
    rows_left_behind();
    through_an_argument();
    KEEP(size_new());
    from_the_library();
    behind_a_header();
    return 0;
}
