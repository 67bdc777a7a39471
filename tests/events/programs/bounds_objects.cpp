/* Bugs of bounds in memory that a class, a container or an allocator of the program's own holds. */
#include <list>
#include <map>
#include <memory>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <string>
#include <valgrind/memcheck.h>
#include <vector>

#define BUG __attribute__((noinline)) void
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

struct Job {
    long id;
    int tries;
    char owner[20];
};

struct Image {
    __attribute__((noinline)) explicit Image(int size) : pixels(new char[size]()), size(size) {} // ORIGIN member_buffer
    ~Image() {
        delete[] pixels;
    }
    char *pixels;
    long size;
};

struct Table {
    int count;
    Job *jobs;
};

volatile int eight = 8;
volatile long sink;

__attribute__((noinline)) void *checked_malloc(size_t size) {
    void *block = malloc(size);
    if (block == NULL)
        abort();
    return block;
}

BUG member_buffer() {
    Image image(32 * eight);
    KEEP(&image);
    image.pixels[image.size] = 1; // USE member_buffer
    KEEP(&image);
}

BUG append(Table *table) {
    table->jobs[table->count].tries = 1; // USE through_a_wrapper
    KEEP(table);
}

BUG through_a_wrapper() {
    Table *table = (Table *)checked_malloc(sizeof *table);
    table->count = eight;
    table->jobs = (Job *)checked_malloc(table->count * sizeof(Job)); // ORIGIN through_a_wrapper
    append(table);
    free(table->jobs);
    free(table);
}

BUG rows_of_a_grid() {
    double(*grid)[3] = (double(*)[3])calloc(eight, sizeof *grid); // ORIGIN rows_of_a_grid
    KEEP(grid);
    grid[eight][1] = 1; // USE rows_of_a_grid
    KEEP(grid);
    free(grid);
}

BUG aligned() {
    float *lanes;
    if (posix_memalign((void **)&lanes, 64, eight * sizeof *lanes) != 0) // ORIGIN aligned
        return;
    KEEP(lanes);
    sink = ((volatile float *)lanes)[eight]; // USE aligned
    free(lanes);
}

BUG last_member() {
    Job *job = (Job *)malloc(sizeof *job); // ORIGIN last_member
    KEEP(job);
    memset(job->owner, 'x', 3 * eight); // USE last_member
    KEEP(job);
    free(job);
}

BUG text_of_freed() {
    Job *done = new Job(); // ORIGIN text_of_freed
    KEEP(done);
    delete done;
    sink = ((volatile Job *)done)->owner[2]; // USE text_of_freed
}

BUG with_destructors() {
    std::string *names = new std::string[eight]; // ORIGIN with_destructors
    KEEP(names);
    sink = names[eight].size(); // USE with_destructors
    delete[] names;
}

BUG erased_from_map() {
    std::map<int, Job> pending;
    volatile Job &first = pending[1]; // ORIGIN erased_from_map
    pending.erase(1);
    first.tries = 2; // USE erased_from_map
}

BUG popped_from_list() {
    std::list<Job> waiting;
    waiting.push_back(Job()); // ORIGIN popped_from_list
    volatile Job &front = waiting.front();
    waiting.pop_front();
    sink = front.tries; // USE popped_from_list
}

BUG last_owner_gone() {
    auto shared = std::make_shared<Job>(); // ORIGIN last_owner_gone
    volatile Job *seen = shared.get();
    shared.reset();
    seen->tries = 3; // USE last_owner_gone
}

BUG old_characters() {
    std::string path(5 * eight, 'x'); // ORIGIN old_characters
    const char *start = path.c_str();
    path.append(500, 'y');
    sink = strlen(start); // USE old_characters
}

BUG unique_array() {
    auto counts = std::make_unique<int[]>(eight); // ORIGIN unique_array
    KEEP(counts.get());
    counts[eight] = 1; // USE unique_array
    KEEP(counts.get());
}

BUG read_from_file() {
    FILE *file = fopen("/dev/zero", "r");
    short *samples = (short *)malloc(eight * sizeof *samples); // ORIGIN read_from_file
    sink = fread(samples, sizeof *samples, eight + 1, file);   // USE read_from_file
    fclose(file);
    free(samples);
}

void *finish(void *argument) {
    ((volatile Job *)argument)->id = 0; // USE in_a_thread
    return NULL;
}

BUG in_a_thread() {
    Job *task = new Job(); // ORIGIN in_a_thread
    KEEP(task);
    delete task;
    pthread_t thread;
    pthread_create(&thread, NULL, finish, task);
    pthread_join(thread, NULL);
}

alignas(16) char arena[1024];
size_t used;

__attribute__((noinline)) void *take(size_t size) {
    void *chunk = arena + used + 16;
    used += size + 16;
    VALGRIND_MALLOCLIKE_BLOCK(chunk, size, 16, 0);
    return chunk;
}

BUG declared_chunks() {
    Job *batch = (Job *)take(2 * sizeof(Job)); // ORIGIN past_a_chunk
    Job *single = (Job *)take(sizeof(Job));    // ORIGIN freed_chunk
    KEEP(batch);
    batch[2].tries = 1; // USE past_a_chunk
    VALGRIND_FREELIKE_BLOCK(single, 16);
    ((volatile Job *)single)->tries = 1; // USE freed_chunk
    KEEP(batch);
}

struct Widget {
    virtual ~Widget() = default;
    virtual int area() {
        return 1;
    }
};

BUG virtual_call() {
    Widget *widget = new Widget; // ORIGIN virtual_call
    KEEP(widget);
    delete widget;
    __asm__ volatile("" : "+r"(widget));
    KEEP(widget->area()); // USE virtual_call
}

BUG empty_block() {
    volatile size_t count = 0;
    int *nothing = (int *)malloc(count * sizeof(int)); // ORIGIN empty_block
    *nothing = 1;                                      // USE empty_block
    KEEP(nothing);
}

int main() {
    member_buffer(), through_a_wrapper(), rows_of_a_grid(), aligned(), last_member(), text_of_freed();
    with_destructors(), erased_from_map(), popped_from_list(), last_owner_gone(), old_characters(), unique_array();
    read_from_file(), in_a_thread(), declared_chunks(), virtual_call(), empty_block();
}
