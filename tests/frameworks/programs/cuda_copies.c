/* Each USE line sends one unwritten int to the device; its marker ends in that int's offset. No other line is a bug. */
#include <assert.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <valgrind/memcheck.h>

enum { INTS = 64, BYTES = INTS * sizeof(int) };

static void *device;

static void *fill_except(int *block, int hole) {
    for (int i = 0; i < INTS; i++)
        if (i != hole)
            block[i] = i;
    return block;
}

#define HOLED(offset) fill_except(malloc(BYTES), (offset) / sizeof(int))

static int defined_bytes(const void *block) {
    unsigned char bits[BYTES] = {0};
    int count = 0;
    assert(VALGRIND_GET_VBITS(block, bits, BYTES) == 1);
    for (int i = 0; i < BYTES; i++)
        count += bits[i] == 0;
    return count;
}

static void plain_copies(void) {
    cudaMemcpy(device, HOLED(4), BYTES, cudaMemcpyHostToDevice);         // USE cudaMemcpy 4
    cudaMemcpyAsync(device, HOLED(8), BYTES, cudaMemcpyDefault, 0);      // USE cudaMemcpyAsync 8
    cudaMemcpyToSymbol(&device, HOLED(12), BYTES, 0, cudaMemcpyDefault); // USE cudaMemcpyToSymbol 12
    cuMemcpyHtoD((CUdeviceptr)device, HOLED(16), BYTES);                 // USE cuMemcpyHtoD 16
    cuMemcpyHtoDAsync((CUdeviceptr)device, HOLED(20), BYTES, 0);         // USE cuMemcpyHtoDAsync 20
    cuMemcpy((CUdeviceptr)device, (CUdeviceptr)HOLED(24), BYTES);        // USE cuMemcpy 24
    void *to[] = {device, device};
    const void *from[] = {HOLED(200), HOLED(28)};
    cudaMemcpyBatchAsync(to, from, (size_t[]){200, BYTES}, 2, NULL, NULL, 0, 0); // USE cudaMemcpyBatchAsync 28
    cudaMemcpy(device, HOLED(128), 128, cudaMemcpyHostToDevice);
}

/* Rows of 16 bytes, 32 apart. Slices have 4 rows. */
static void pitched_copies(void) {
    cudaMemcpy2D(device, 16, HOLED(48), 32, 16, 8, cudaMemcpyHostToDevice);
    cudaMemcpy2D(device, 16, HOLED(236), 32, 16, 8, cudaMemcpyHostToDevice);         // USE cudaMemcpy2D 236
    cudaMemcpy2DToArray(device, 0, 0, HOLED(64), 32, 16, 8, cudaMemcpyHostToDevice); // USE cudaMemcpy2DToArray 64

    struct cudaMemcpy3DParms box = {.srcPos = {8, 1, 1},
                                    .srcPtr = {HOLED(164), 32, 32, 4},
                                    .dstPtr = {device, 16, 16, 2},
                                    .extent = {16, 2, 1},
                                    .kind = cudaMemcpyDefault};
    cudaMemcpy3D(&box);
    box.srcPtr.ptr = HOLED(212);
    cudaMemcpy3D(&box); // USE cudaMemcpy3D 212

    CUDA_MEMCPY2D flat = {.srcXInBytes = 8,
                          .srcY = 1,
                          .srcMemoryType = CU_MEMORYTYPE_HOST,
                          .srcHost = HOLED(36),
                          .srcPitch = 32,
                          .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                          .WidthInBytes = 16,
                          .Height = 2};
    cuMemcpy2D(&flat);
    flat.srcHost = HOLED(84);
    cuMemcpy2D(&flat); // USE cuMemcpy2D 84

    CUDA_MEMCPY3D deep = {.srcY = 1,
                          .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                          .srcDevice = (CUdeviceptr)HOLED(128),
                          .srcPitch = 32,
                          .srcHeight = 4,
                          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                          .dstDevice = (CUdeviceptr)device,
                          .WidthInBytes = 16,
                          .Height = 2,
                          .Depth = 2};
    cuMemcpy3DAsync(&deep, 0);
    deep.srcDevice = (CUdeviceptr)HOLED(204);
    cuMemcpy3DAsync(&deep, 0); // USE cuMemcpy3DAsync 204
}

static void copies_back(void) {
    char *host = malloc(BYTES);
    cudaMemcpy(host, NULL, BYTES, cudaMemcpyDeviceToHost);
    assert(defined_bytes(host) == 0);
    cudaMemcpy(host, device, 10, cudaMemcpyDeviceToHost);
    cudaMemcpyAsync(host + 10, device, 10, cudaMemcpyDefault, 0);
    cudaMemcpyFromSymbol(host + 20, &device, 10, 0, cudaMemcpyDeviceToHost);
    cuMemcpyDtoH(host + 30, (CUdeviceptr)device, 10);
    cudaMemcpy2D(host + 64, 32, device, 16, 16, 3, cudaMemcpyDeviceToHost);
    assert(defined_bytes(host) == 40 + 48);

    char *twin = calloc(1, BYTES);
    cudaMemcpy(twin, host, BYTES, cudaMemcpyDefault);
    assert(defined_bytes(twin) == 40 + 48);
}

static void pinned_and_managed(void) {
    void *first, *pinned, *alias, *managed;
    cudaMallocHost(&first, BYTES);
    assert(defined_bytes(first) == 0);
    cudaMemset(first, 0, BYTES);
    assert(defined_bytes(first) == BYTES);
    cudaFreeHost(first);
    cudaMallocHost(&pinned, BYTES); // ORIGIN pinned
    assert(pinned == first);
    cudaMemcpy(device, fill_except(pinned, 10), BYTES, cudaMemcpyDefault); // USE cudaMemcpy 40
    assert(cudaMallocHost(&first, 1 << 20) != cudaSuccess && defined_bytes(first) == BYTES - sizeof(int));
    cudaHostGetDevicePointer(&alias, pinned, 0);
    assert(defined_bytes(pinned) == BYTES);

    cudaMallocManaged(&managed, BYTES, cudaMemAttachGlobal);
    cudaMemcpy(managed, HOLED(44), BYTES, cudaMemcpyDefault); // USE cudaMemcpy 44
    assert(defined_bytes(managed) == BYTES);
}

static void structs(void) {
    struct Launch {
        char mode;
        double scale;
        int bins;
    } *launch = malloc(sizeof *launch);
    launch->mode = 1;
    launch->scale = 2;
    cudaMemcpy(device, launch, sizeof *launch, cudaMemcpyHostToDevice); // USE cudaMemcpy 16
    struct Launch whole;
    whole.mode = whole.scale = whole.bins = 1;
    cudaMemcpy(device, &whole, sizeof whole, cudaMemcpyHostToDevice);
}

static void wild_arguments(void) {
    void *host = malloc(BYTES);
    cudaMemcpyAsync(device, host, -1, cudaMemcpyHostToDevice, 0);
    cudaMemcpyAsync((void *)-8, device, 64, cudaMemcpyDeviceToHost, 0);
    cudaMemcpy2D(device, 0, host, 0, 16, -1, cudaMemcpyHostToDevice);
    cudaMemcpy2D(host, 1UL << 63, device, 16, 16, 3, cudaMemcpyDeviceToHost);
    cudaMemcpy3D(NULL);
    cudaMemcpyBatchAsync(NULL, NULL, NULL, -1, NULL, NULL, 0, 0);
    assert(defined_bytes(host) == 0);
}

int main(void) {
    cudaMalloc(&device, 4096);
    plain_copies();
    pitched_copies();
    copies_back();
    pinned_and_managed();
    structs();
    wild_arguments();
    return 0;
}
