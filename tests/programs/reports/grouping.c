/* Which uses are one finding. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <undefgrind.h>
#include <unistd.h>

struct sample {
    int ready, busy, idle;
};

volatile int sink;

static void *xmalloc(size_t size) {
    return malloc(size);
}

static void test(int value) {
    if (value)
        sink++;
}

static void elements(void) {
    struct sample *samples = malloc(1000 * sizeof *samples);
    for (int i = 0; i < 1000; i++) {
        test(samples[i].busy); // USE busy
        test(samples[i].idle); // USE idle
    }
}

static void allocations(void) {
    for (int i = 1; i <= 300; i++) {
        int *numbers = malloc(i * sizeof *numbers);
        test(numbers[i - 1]); // USE loop
        free(numbers);
    }
}

static void wrapper(void) {
    test(*(int *)xmalloc(4)); // USE first
    test(*(int *)xmalloc(4)); // USE second
}

static void local(void) {
    int forgotten;
    test(forgotten); // USE local
    test(forgotten);
}

static int *descend(int depth) {
    return depth == 0 ? malloc(4) : descend(depth - 1);
}

static void recursion(void) {
    for (int depth = 1; depth < 6; depth++)
        test(*descend(depth)); // USE recursion
}

static void buffers(void) {
    int fd = open("/dev/null", O_WRONLY);
    struct sample *saved = malloc(100000 * sizeof *saved);
    for (int i = 0; i < 100000; i++)
        saved[i].ready = 1;
    write(fd, saved, 100000 * sizeof *saved); // USE members
    write(fd, saved, sizeof *saved);          // USE again

    struct sample one;
    one.ready = 1;
    test(one.busy);              // USE known
    write(fd, &one, sizeof one); // USE beside

    char joined[16] = "";
    memcpy(joined, malloc(4), 4);
    memcpy(joined + 8, malloc(6), 6);
    write(fd, joined, sizeof joined); // USE sources
}

static void layers(void) {
    static const char *const names[] = {"layer0.bias", "layer1.bias", "scale"};
    static const int64_t shape[] = {2, 2};
    for (int i = 0; i < 3; i++) {
        float *data = malloc(4 * sizeof *data);
        UndefgrindTensor tensor = {data, names[i], NULL, "float32", shape, NULL, 2, 32};
        undefgrind_register_tensor(&tensor, UNDEFGRIND_FRESH);
        test(data[3] > 0); // USE tensors
    }
}

int main(void) {
    elements();
    allocations();
    wrapper();
    local();
    local();
    recursion();
    buffers();
    layers();
}
