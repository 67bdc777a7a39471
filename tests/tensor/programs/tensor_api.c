/* Every call of undefgrind.h that concerns labels and tensors. Exits with 0 if they all answer as they should. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <undefgrind.h>

struct DLTensor {
    void *data;
    int32_t device_type, device_id, ndim;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape, *strides;
    uint64_t byte_offset;
};

struct header {
    int length;
    int checksum;
};

static float arena[1024];
static volatile int sink;
static const int64_t shape[] = {4, 8};

#define USE(value) ((value) > 1 ? (void)(sink = 1) : (void)0)

static UndefgrindTensor matrix(void *data, const char *name) {
    UndefgrindTensor tensor = {data, name, "Mine", "float32", shape, NULL, 2, 32};
    return tensor;
}

static void fill(float *data, int count) {
    for (int i = 0; i < count; i++)
        data[i] = 1;
}

static void reused_arena(void) {
    UndefgrindTensor old = matrix(arena, "old"), bias = matrix(arena, "bias");
    assert(undefgrind_register_tensor(&old, UNDEFGRIND_FRESH));
    fill(arena, 32);
    assert(undefgrind_register_tensor(&bias, UNDEFGRIND_FRESH)); // ORIGIN arena
    fill(arena, 24);
    USE(arena[26]); // USE arena
}

static void outlives_its_tensor(void) {
    float *data = (float *)malloc(128), *other = (float *)malloc(128);
    UndefgrindTensor source = matrix(data, "early"), twin = matrix(other, "twin");
    assert(undefgrind_register_tensor(&source, UNDEFGRIND_KEEP)); // ORIGIN gone
    assert(undefgrind_register_tensor(&twin, UNDEFGRIND_KEEP));
    memcpy(other, data, 128); // COPY gone
    assert(undefgrind_name_tensor(data + 5, "late"));
    assert(undefgrind_release_tensor(data));
    assert(!undefgrind_release_tensor(data));
    free(data);
    USE(other[9]); // USE gone
}

static void taken_over(void) {
    UndefgrindTensor blank = matrix(arena + 64, "blank"), weights = matrix(arena + 64, "weights");
    assert(undefgrind_register_tensor(&blank, UNDEFGRIND_FRESH));
    assert(undefgrind_register_tensor(&weights, UNDEFGRIND_TAKEN_OVER)); // COPY taken
    USE(arena[64 + 31]);                                                 // USE taken
}

static void released(void) {
    float *data = (float *)malloc(128); // ORIGIN released
    UndefgrindTensor tensor = matrix(data, "brief");
    assert(undefgrind_register_tensor(&tensor, UNDEFGRIND_KEEP) && undefgrind_release_tensor(data));
    USE(data[3]); // USE released
}

static void dlpack(void) {
    static const int64_t columns_first[] = {1, 5};
    short *data = (short *)calloc(64, sizeof *data);
    struct DLTensor tensor = {data, 1, 0, 2, 0, 16, 1, shape, columns_first, 2 * sizeof *data};
    assert(undefgrind_register_dltensor(&tensor, "packed", UNDEFGRIND_FRESH));
    USE(data[1] + data[2 + 4]); // USE between
    USE(data[2 + 3 * 5 + 2]);   // USE dlpack
    tensor.device_type = 2;
    assert(!undefgrind_register_dltensor(&tensor, "on a GPU", UNDEFGRIND_FRESH));
}

static void labelled(void) {
    char *bytes = (char *)malloc(256);
    assert(undefgrind_label(bytes + 64, 3 * sizeof(struct header), "headers", "header"));
    struct header *headers = (struct header *)(bytes + 64);
    headers[1].length = 4;
    USE(headers[1].checksum); // USE label
    assert(undefgrind_unlabel(bytes + 64, 3 * sizeof(struct header)));
    USE(headers[2].length); // USE unlabelled
}

static void elements(void) {
    static const int64_t length[] = {4}, every_row[] = {32};
    float *data = (float *)calloc(32, sizeof *data);
    UndefgrindTensor whole = matrix(data, NULL), column = {data + 2, NULL, NULL, NULL, length, every_row, 1, 32};
    unsigned char mask[32] = {0};
    assert(undefgrind_check_elements(&whole) == UNDEFGRIND_ALL_DEFINED);
    assert(undefgrind_mark_elements(&column, 0));
    assert(undefgrind_mask_elements(&whole, mask) == UNDEFGRIND_SOME_UNDEFINED);
    for (int i = 0; i < 32; i++)
        assert(mask[i] == (i % 8 == 2));
    assert(undefgrind_check_elements(&whole) == UNDEFGRIND_SOME_UNDEFINED); // USE check
    assert(undefgrind_mark_elements(&column, 1));
    assert(undefgrind_check_elements(&whole) == UNDEFGRIND_ALL_DEFINED);
}

static void refused(UndefgrindTensor tensor) {
    unsigned char mask[32];
    assert(!undefgrind_register_tensor(&tensor, UNDEFGRIND_FRESH) && !undefgrind_mark_elements(&tensor, 0));
    assert(!undefgrind_check_elements(&tensor) && !undefgrind_mask_elements(&tensor, mask));
}

static void wild_arguments(void) {
    static const int64_t negative[] = {4, -8}, huge[] = {INT64_MAX, INT64_MAX}, far[] = {INT64_MIN, 4};
    char *unmapped = (char *)mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(unmapped, 4096);
    const UndefgrindTensor good = matrix(arena + 512, NULL);
    UndefgrindTensor bad[10] = {good, good, good, good, good, good, good, good, good, good};
    bad[0].data = unmapped;
    bad[1].data = (void *)-64;
    bad[2].name = unmapped;
    bad[3].shape = NULL;
    bad[4].shape = negative;
    bad[5].shape = huge;
    bad[6].strides = far;
    bad[7].strides = huge;
    bad[8].rank = 1000000;
    bad[9].element_bits = 0;
    for (int i = 0; i < 10; i++)
        refused(bad[i]);
    assert(!undefgrind_register_tensor(NULL, UNDEFGRIND_KEEP) && !undefgrind_register_tensor(&good, 99));
    assert(!undefgrind_register_dltensor(unmapped, NULL, UNDEFGRIND_KEEP));
    assert(!undefgrind_mask_elements(&good, (unsigned char *)unmapped));
    assert(!undefgrind_label(arena, (size_t)-1, "all", NULL) && !undefgrind_label(arena, 4, unmapped, NULL));
    assert(!undefgrind_unlabel(unmapped, 4) && !undefgrind_name_tensor(unmapped, "none"));
    assert(!undefgrind_release_tensor((void *)-1));
    USE(arena[512]); // USE refused
}

int main(void) {
    if (!undefgrind_is_running()) {
        UndefgrindTensor tensor = matrix(arena, NULL);
        refused(tensor);
        return puts("not running") < 0;
    }
    reused_arena();
    outlives_its_tensor();
    taken_over();
    released();
    dlpack();
    labelled();
    elements();
    wild_arguments();
}
