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
typedef enum cudaMemcpyKind Kind;

RUNTIME(cudaMemcpyAsync, void *to, const void *from, size_t size, Kind kind, cudaStream_t stream)
RUNTIME(cudaMemcpyToSymbol, const void *symbol, const void *from, size_t size, size_t offset, Kind kind)
RUNTIME(cudaMemcpyFromSymbol, void *to, const void *symbol, size_t size, size_t offset, Kind kind)
RUNTIME(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t pitch, size_t width, size_t height, Kind kind)
RUNTIME(cudaMemcpy2DToArray, cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
        size_t height, Kind kind)
RUNTIME(cudaMemcpy3D, const struct cudaMemcpy3DParms *copy)
RUNTIME(cudaMemcpyBatchAsync, void *const *to, const void *const *from, const size_t *sizes, size_t count,
        struct cudaMemcpyAttributes *attributes, size_t *indices, size_t n_attributes, cudaStream_t stream)
RUNTIME(cudaMemset, void *to, int value, size_t size)
DRIVER(cuMemcpy, CUdeviceptr to, CUdeviceptr from, size_t size)
DRIVER(cuMemcpyHtoD, CUdeviceptr to, const void *from, size_t size)
DRIVER(cuMemcpyDtoH, void *to, CUdeviceptr from, size_t size)
DRIVER(cuMemcpyHtoDAsync, CUdeviceptr to, const void *from, size_t size, CUstream stream)
DRIVER(cuMemcpy2D, const CUDA_MEMCPY2D *copy)
DRIVER(cuMemcpy3DAsync, const CUDA_MEMCPY3D *copy, CUstream stream)
