/* Runs the steps that its arguments name, in order. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <undefgrind.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

struct Frame {
    Frame() : pixels(new char[256]()) {} // pixels
    char *pixels;
    int number = 0;
};

struct Shape {
    virtual ~Shape() {}
};
struct Circle : Shape {
    double radius = 1;
};

static void *kept[2];

static void lose_frame() {
    Frame *frame = new Frame; // frame
    frame->number++;
}

static void lose_samples(int count) {
    float *samples = (float *)malloc(count * sizeof(float)); // samples
    samples[0] = 0;
}

/* A fingerprint has only the innermost four frames. */
static void third_frame(int count) {
    [=] { lose_samples(count); }();
}

static void fourth_frame(int count) {
    third_frame(count);
}

static void lose_circle() {
    Shape *shape = new Circle; // circle
}

static void lose_tensor() {
    void *data = malloc(4 * 6 * sizeof(float)); // tensor's block
    int64_t shape[] = {4, 6};
    UndefgrindTensor tensor = {};
    tensor.data = data, tensor.rank = 2, tensor.shape = shape, tensor.element_bits = 32;
    tensor.name = "bias <&>", tensor.dtype = "float32";
    undefgrind_register_tensor(&tensor, UNDEFGRIND_KEEP); // tensor
}

static void read_unwritten() {
    Frame *frame = (Frame *)malloc(sizeof(Frame));
    if (frame->number == 5)
        puts("five");
    free(frame);
}

/* A pointer to a freed block must not come to stand for a newer one. */
static void lose_behind_dangling_pointer() {
    free(kept[0] = malloc(1000));
    for (int i = 0; i < 4; i++)
        free(malloc(1 << 20));
    for (int i = 0; i < 4; i++)
        malloc(1000); // behind a dangling pointer
}

static void print_counts() {
    long bytes[4], blocks[4];
    VALGRIND_COUNT_LEAKS(bytes[0], bytes[1], bytes[2], bytes[3]);
    VALGRIND_COUNT_LEAK_BLOCKS(blocks[0], blocks[1], blocks[2], blocks[3]);
    printf("lost %ld/%ld possible %ld/%ld suppressed %ld/%ld errors %d\n", bytes[0], blocks[0], bytes[1], blocks[1],
           bytes[3], blocks[3], VALGRIND_COUNT_ERRORS);
}

/* Reading a page that was never touched is a fault, and faults are counted. */
static void search_untouched() {
    const size_t size = 1 << 30;
    kept[0] = malloc(size);
    kept[1] = calloc(1, size);
    mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    VALGRIND_DO_QUICK_LEAK_CHECK;
    getrusage(RUSAGE_SELF, &after);
    printf("faults %ld\n", after.ru_minflt - before.ru_minflt);
}

/* The child has none of the shared mapping's pages in its page table, and its parent's output in its buffer. */
static void fork_and_exit() {
    void **shared = (void **)mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    shared[1000] = malloc(77);
    puts("once");
    int status;
    if (fork() == 0)
        _exit(0);
    wait(&status);
    printf("child %d\n", WEXITSTATUS(status));
}

static void ask_for_pointers() {
    char command[64];
    snprintf(command, sizeof command, "who_points_at %p", kept[0]);
    VALGRIND_MONITOR_COMMAND(command);
}

static void crash() {
    mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE, fileno(tmpfile()), 0);
    *(volatile int *)NULL = 0;
}

/* Overwrites the pointers that the last step has left in registers. */
static void forget() {
    char text[32];
    snprintf(text, sizeof text, "%d %d %d %d %d %d", 1, 2, 3, 4, 5, 6);
}

#define IS(name) (strcmp(step, name) == 0)

int main(int count, char **steps) {
    for (int i = 1; i < count; i++, forget()) {
        const char *step = steps[i];
        if (IS("frame"))
            lose_frame();
        else if (IS("other frame"))
            lose_frame();
        else if (IS("deep"))
            fourth_frame(1), fourth_frame(2);
        else if (IS("circle"))
            lose_circle();
        else if (IS("tensor"))
            lose_tensor();
        else if (atoi(step) > 0)
            lose_samples(atoi(step));
        else if (IS("keep"))
            kept[0] = malloc(40); // kept
        else if (IS("inside"))
            kept[1] = (char *)malloc(50) + 5; // inside
        else if (IS("free"))
            free(kept[0]);
        else if (IS("unwritten"))
            read_unwritten();
        else if (IS("dangling"))
            lose_behind_dangling_pointer();
        else if (IS("full"))
            VALGRIND_DO_LEAK_CHECK;
        else if (IS("added"))
            VALGRIND_DO_ADDED_LEAK_CHECK;
        else if (IS("changed"))
            VALGRIND_DO_CHANGED_LEAK_CHECK;
        else if (IS("new")) /* older headers lack VALGRIND_DO_NEW_LEAK_CHECK */
            VALGRIND_DO_CLIENT_REQUEST_STMT(VG_USERREQ__DO_LEAK_CHECK, 0, 3, 0, 0, 0);
        else if (IS("quick"))
            VALGRIND_DO_QUICK_LEAK_CHECK;
        else if (IS("counts"))
            print_counts();
        else if (IS("wrong")) {
            VALGRIND_DO_CLIENT_REQUEST_STMT(VG_USERREQ__DO_LEAK_CHECK, 0, 9, 0, 0, 0);
            VALGRIND_DO_CLIENT_REQUEST_STMT(VG_USERREQ__COUNT_LEAKS, 8, 8, 8, 8, 0);
        } else if (IS("untouched"))
            search_untouched();
        else if (IS("points"))
            ask_for_pointers();
        else if (IS("fork"))
            fork_and_exit();
        else if (IS("crash"))
            crash();
        else if (step[0] == '-')
            VALGRIND_CLO_CHANGE(step);
        else
            VALGRIND_MONITOR_COMMAND(step);
    }
}
