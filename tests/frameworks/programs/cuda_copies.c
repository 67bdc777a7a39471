/* Each USE line sends one unwritten int to the device; its marker ends in that int's offset. No other line is a bug. */
#include <assert.h>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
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

    struct cudaMemcpy3DBatchOp batch = {.src = {cudaMemcpyOperandTypePointer, .op.ptr = {HOLED(144), 32, 4}},
                                        .dst = {cudaMemcpyOperandTypePointer, .op.ptr = {device}},
                                        .extent = {16, 2, 2}};
    cudaMemcpy3DBatchAsync(1, &batch, 0, 0);
    batch.src.op.ptr.ptr = HOLED(172);
    cudaMemcpy3DBatchAsync(1, &batch, 0, 0); // USE cudaMemcpy3DBatchAsync 172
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

/* The calls below write to `target`, in rows that are 32 bytes apart and slices of 4 rows. */
static char *target;
#define TARGET ((CUdeviceptr)target)

static void expect_written(int width, int height, int depth, const char *call) {
    unsigned char bits[BYTES];
    assert(VALGRIND_GET_VBITS(target, bits, BYTES) == 1);
    for (int i = 0; i < BYTES; i++) {
        if ((bits[i] == 0) != (i % 32 < width && i / 32 % 4 < height && i / 128 < depth)) {
            fprintf(stderr, "after %s, byte %d is %s\n", call, i, bits[i] == 0 ? "defined" : "undefined");
            exit(1);
        }
    }
    VALGRIND_MAKE_MEM_UNDEFINED(target, BYTES);
}

/* The call defines a box of exactly this size. */
#define WRITES(width, height, depth, call) (call, expect_written(width, height, depth, #call))
#define BOTH_WRITE(width, height, depth, name, ...)                                                                    \
    (WRITES(width, height, depth, name(__VA_ARGS__)), WRITES(width, height, depth, name##Async(__VA_ARGS__, 0)))

static void memsets(void) {
    BOTH_WRITE(5, 1, 1, cudaMemset, target, 9, 5);
    BOTH_WRITE(5, 3, 1, cudaMemset2D, target, 32, 9, 5, 3);
    BOTH_WRITE(5, 3, 2, cudaMemset3D, (struct cudaPitchedPtr){target, 32, 20, 4}, 9, (struct cudaExtent){5, 3, 2});
    BOTH_WRITE(5, 1, 1, cudaMemset3D, (struct cudaPitchedPtr){target}, 9, (struct cudaExtent){5, 1, 1});
    BOTH_WRITE(5, 1, 1, cuMemsetD8, TARGET, 9, 5);
    BOTH_WRITE(10, 1, 1, cuMemsetD16, TARGET, 9, 5);
    BOTH_WRITE(20, 1, 1, cuMemsetD32, TARGET, 9, 5);
    BOTH_WRITE(5, 3, 1, cuMemsetD2D8, TARGET, 32, 9, 5, 3);
    BOTH_WRITE(10, 3, 1, cuMemsetD2D16, TARGET, 32, 9, 5, 3);
    BOTH_WRITE(20, 3, 1, cuMemsetD2D32, TARGET, 32, 9, 5, 3);
    BOTH_WRITE(0, 0, 0, cuMemsetD32, TARGET, 9, (1UL << 62) + 1);
    WRITES(4, 1, 1, cuStreamWriteValue32(0, TARGET, 9, 0));
    WRITES(8, 1, 1, cuStreamWriteValue64(0, TARGET, 9, 0));

    struct cudaMemsetParams runtime = {target, .pitch = 32, .elementSize = 2, .width = 5, .height = 3};
    CUDA_MEMSET_NODE_PARAMS driver = {TARGET, .pitch = 32, .elementSize = 4, .width = 5, .height = 3};
    WRITES(10, 3, 1, cudaGraphAddMemsetNode(NULL, NULL, NULL, 0, &runtime));
    WRITES(10, 3, 1, cudaGraphMemsetNodeSetParams(NULL, &runtime));
    WRITES(10, 3, 1, cudaGraphExecMemsetNodeSetParams(NULL, NULL, &runtime));
    WRITES(20, 3, 1, cuGraphAddMemsetNode(NULL, NULL, NULL, 0, &driver, NULL));
    WRITES(20, 3, 1, cuGraphMemsetNodeSetParams(NULL, &driver));
    WRITES(20, 3, 1, cuGraphExecMemsetNodeSetParams(NULL, NULL, &driver, NULL));
}

static void copies_between_devices(void) {
    BOTH_WRITE(5, 1, 1, cudaMemcpyPeer, target, 0, device, 1, 5);
    BOTH_WRITE(5, 1, 1, cuMemcpyPeer, TARGET, NULL, (CUdeviceptr)device, NULL, 5);
    BOTH_WRITE(5, 1, 1, cuMemcpyDtoD, TARGET, (CUdeviceptr)device, 5);
    WRITES(5, 1, 1, cuMemcpyAtoD(TARGET, device, 9, 5));

    struct cudaMemcpy3DPeerParms runtime = {
        .srcPtr = {device, 8, 8, 3}, .dstPtr = {target, 32, 20, 4}, .extent = {5, 3, 2}};
    CUDA_MEMCPY3D_PEER driver = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                                 .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                 .dstDevice = TARGET,
                                 .dstPitch = 32,
                                 .dstHeight = 4,
                                 .WidthInBytes = 5,
                                 .Height = 3,
                                 .Depth = 2};
    BOTH_WRITE(5, 3, 2, cudaMemcpy3DPeer, &runtime);
    BOTH_WRITE(5, 3, 2, cuMemcpy3DPeer, &driver);
}

static void batches_of_boxes(void) {
    struct cudaMemcpy3DOperand from = {cudaMemcpyOperandTypePointer, .op.ptr = {device}};
    struct cudaMemcpy3DBatchOp runtime[] = {
        {from, {cudaMemcpyOperandTypePointer, .op.ptr = {target, 32}}, {5, 3, 1}},
        {from, {cudaMemcpyOperandTypePointer, .op.ptr = {target + 128, 32}}, {5, 3, 1}},
    };
    WRITES(5, 3, 2, cudaMemcpy3DBatchAsync(2, runtime, 0, 0));

    CUDA_MEMCPY3D_BATCH_OP driver = {{CU_MEMCPY_OPERAND_TYPE_POINTER, .op.ptr = {(CUdeviceptr)device}},
                                     {CU_MEMCPY_OPERAND_TYPE_POINTER, .op.ptr = {TARGET, 32, 4}},
                                     {5, 3, 2}};
    WRITES(5, 3, 2, cuMemcpy3DBatchAsync(1, &driver, 0, 0));
    driver.src.type = CU_MEMCPY_OPERAND_TYPE_ARRAY; /* where the later rows are depends on the array's elements */
    WRITES(5, 1, 1, cuMemcpy3DBatchAsync(1, &driver, 0, 0));
    driver.extent.width = 32;
    WRITES(32, 3, 1, cuMemcpy3DBatchAsync(1, &driver, 0, 0));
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
    cudaMemcpy3DBatchAsync(-1, NULL, 0, 0);
    cudaMemcpy3DPeer(NULL);
    cudaGraphMemsetNodeSetParams(NULL, NULL);
    cudaMemset2D(host, 0, 0, 16, -1);
    cudaMemset3D((struct cudaPitchedPtr){host, 32, 32, 0}, 0, (struct cudaExtent){16, 2, -1});
    assert(defined_bytes(host) == 0);
}

int main(void) {
    cudaMalloc(&device, 4096);
    plain_copies();
    pitched_copies();
    copies_back();
    cudaMallocHost((void **)&target, BYTES);
    memsets();
    copies_between_devices();
    batches_of_boxes();
    pinned_and_managed();
    structs();
    wild_arguments();
    return 0;
}
