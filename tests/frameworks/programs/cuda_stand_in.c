/* Stands in for CUDA's runtime and driver, with the real headers' names and structs.

   As with a GPU, device addresses cannot be read by the host, pinned memory comes zeroed from the kernel and is used
   again, and a copy back writes nothing that a checker can see. So every effect on definedness is the adapter's. */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <sys/mman.h>

static void *map(size_t size, int protection) {
    return mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void *spare;

CUresult cuMemHostAlloc(void **block, size_t size, unsigned flags) {
    if (size > 4096)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *block = spare != NULL ? spare : map(4096, PROT_READ | PROT_WRITE);
    spare = NULL;
    return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *block) {
    spare = block;
    return CUDA_SUCCESS;
}

cudaError_t cudaMallocHost(void **block, size_t size) {
    return (cudaError_t)cuMemHostAlloc(block, size, 0);
}

cudaError_t cudaFreeHost(void *block) {
    return (cudaError_t)cuMemFreeHost(block);
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags) {
    *device = host;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **block, size_t size) {
    *block = map(size, PROT_NONE);
    return cudaSuccess;
}

cudaError_t cudaMallocManaged(void **block, size_t size, unsigned flags) {
    *block = map(size, PROT_READ | PROT_WRITE);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    if (to == NULL || from == NULL)
        return cudaErrorInvalidValue;
    return kind == cudaMemcpyHostToDevice ? (cudaError_t)cuMemcpyHtoD((CUdeviceptr)to, from, size) : cudaSuccess;
}

#define RUNTIME(name, ...)                                                                                             \
    cudaError_t name(__VA_ARGS__) {                                                                                    \
        return cudaSuccess;                                                                                            \
    }
#define DRIVER(name, ...)                                                                                              \
    CUresult name(__VA_ARGS__) {                                                                                       \
        return CUDA_SUCCESS;                                                                                           \
    }
#define AND_ASYNC(API, name, ...) API(name, __VA_ARGS__) API(name##Async, __VA_ARGS__, CUstream stream)
typedef enum cudaMemcpyKind Kind;
typedef const struct cudaMemsetParams *RuntimeSet;
typedef const CUDA_MEMSET_NODE_PARAMS *DriverSet;

RUNTIME(cudaMemcpyAsync, void *to, const void *from, size_t size, Kind kind, cudaStream_t stream)
RUNTIME(cudaMemcpyToSymbol, const void *symbol, const void *from, size_t size, size_t offset, Kind kind)
RUNTIME(cudaMemcpyFromSymbol, void *to, const void *symbol, size_t size, size_t offset, Kind kind)
RUNTIME(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t pitch, size_t width, size_t height, Kind kind)
RUNTIME(cudaMemcpy2DToArray, cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
        size_t height, Kind kind)
RUNTIME(cudaMemcpy3D, const struct cudaMemcpy3DParms *copy)
RUNTIME(cudaMemcpyBatchAsync, void *const *to, const void *const *from, const size_t *sizes, size_t count,
        struct cudaMemcpyAttributes *attributes, size_t *indices, size_t n_attributes, cudaStream_t stream)
DRIVER(cuMemcpy, CUdeviceptr to, CUdeviceptr from, size_t size)
DRIVER(cuMemcpyHtoD, CUdeviceptr to, const void *from, size_t size)
DRIVER(cuMemcpyDtoH, void *to, CUdeviceptr from, size_t size)
DRIVER(cuMemcpyHtoDAsync, CUdeviceptr to, const void *from, size_t size, CUstream stream)
DRIVER(cuMemcpy2D, const CUDA_MEMCPY2D *copy)
DRIVER(cuMemcpy3DAsync, const CUDA_MEMCPY3D *copy, CUstream stream)

AND_ASYNC(RUNTIME, cudaMemset, void *to, int value, size_t size)
AND_ASYNC(RUNTIME, cudaMemset2D, void *to, size_t pitch, int value, size_t width, size_t height)
AND_ASYNC(RUNTIME, cudaMemset3D, struct cudaPitchedPtr to, int value, struct cudaExtent extent)
AND_ASYNC(DRIVER, cuMemsetD8, CUdeviceptr to, unsigned char value, size_t count)
AND_ASYNC(DRIVER, cuMemsetD16, CUdeviceptr to, unsigned short value, size_t count)
AND_ASYNC(DRIVER, cuMemsetD32, CUdeviceptr to, unsigned value, size_t count)
AND_ASYNC(DRIVER, cuMemsetD2D8, CUdeviceptr to, size_t pitch, unsigned char value, size_t width, size_t height)
AND_ASYNC(DRIVER, cuMemsetD2D16, CUdeviceptr to, size_t pitch, unsigned short value, size_t width, size_t height)
AND_ASYNC(DRIVER, cuMemsetD2D32, CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height)
DRIVER(cuStreamWriteValue32, CUstream stream, CUdeviceptr to, cuuint32_t value, unsigned flags)
DRIVER(cuStreamWriteValue64, CUstream stream, CUdeviceptr to, cuuint64_t value, unsigned flags)
RUNTIME(cudaGraphAddMemsetNode, CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
        RuntimeSet set)
RUNTIME(cudaGraphMemsetNodeSetParams, CUgraphNode node, RuntimeSet set)
RUNTIME(cudaGraphExecMemsetNodeSetParams, CUgraphExec graph, CUgraphNode node, RuntimeSet set)
DRIVER(cuGraphAddMemsetNode, CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count, DriverSet set,
       CUcontext context)
DRIVER(cuGraphMemsetNodeSetParams, CUgraphNode node, DriverSet set)
DRIVER(cuGraphExecMemsetNodeSetParams, CUgraphExec graph, CUgraphNode node, DriverSet set, CUcontext context)

AND_ASYNC(RUNTIME, cudaMemcpyPeer, void *to, int to_device, const void *from, int from_device, size_t size)
AND_ASYNC(RUNTIME, cudaMemcpy3DPeer, const struct cudaMemcpy3DPeerParms *copy)
AND_ASYNC(DRIVER, cuMemcpyPeer, CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext context, size_t size)
AND_ASYNC(DRIVER, cuMemcpy3DPeer, const CUDA_MEMCPY3D_PEER *copy)
AND_ASYNC(DRIVER, cuMemcpyDtoD, CUdeviceptr to, CUdeviceptr from, size_t size)
DRIVER(cuMemcpyAtoD, CUdeviceptr to, CUarray from, size_t offset, size_t size)
RUNTIME(cudaMemcpy3DBatchAsync, size_t count, struct cudaMemcpy3DBatchOp *copies, unsigned long long flags,
        CUstream stream)
DRIVER(cuMemcpy3DBatchAsync, size_t count, CUDA_MEMCPY3D_BATCH_OP *copies, unsigned long long flags, CUstream stream)
