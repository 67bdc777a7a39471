/* What undefgrind knows of libtorch_cpu.so: its symbols, and the start of its structs. With -DOTHER_LAYOUT, a version
   that keeps the storage elsewhere. */
#include <stdlib.h>
#include <string.h>

typedef struct {
    void *vtable;
    long references;
    void *data;
} Storage;

typedef struct {
    void *vtable;
    long references;
#ifdef OTHER_LAYOUT
    long added;
#endif
    Storage *storage;
    void *others[4];
    long rank, shape[5], strides[5];
} TensorImpl;

void *alloc_cpu(size_t size) __asm__("_ZN3c109alloc_cpuEm");
void *alloc_cpu(size_t size) {
    return malloc(size);
}

void empty(TensorImpl **result, const long *shape, long rank, void *allocator, long keys, char type,
           long format) __asm__("_ZN2at6detail13empty_genericEN3c108ArrayRefIlEEPNS1_9AllocatorENS1_"
                                "14DispatchKeySetENS1_10ScalarTypeE"
                                "St8optionalINS1_12MemoryFormatEE");
void empty(TensorImpl **result, const long *shape, long rank, void *allocator, long keys, char type, long format) {
    TensorImpl *tensor = *result = calloc(1, sizeof *tensor);
    tensor->storage = calloc(1, sizeof *tensor->storage);
    tensor->storage->data = alloc_cpu(4 * shape[0]);
    tensor->rank = tensor->strides[0] = 1;
    tensor->shape[0] = shape[0];
}

void empty_strided(void) __asm__("_ZN2at6detail21empty_strided_genericEN3c108ArrayRefIlEES3_PNS1_9AllocatorE"
                                 "NS1_14DispatchKeySetENS1_10ScalarTypeE");
void empty_strided(void) {
    abort();
}

/* The rest is for the test's Python. */

TensorImpl *new_vector(long length) {
    enum { INT32 = 3 };
    TensorImpl *tensor;
    empty(&tensor, &length, 1, NULL, 0, INT32, 0);
    return tensor;
}

TensorImpl *new_view(const TensorImpl *base, long length) {
    TensorImpl *view = memcpy(malloc(sizeof *view), base, sizeof *view);
    view->shape[0] = length;
    return view;
}

long length_of(const TensorImpl *tensor) {
    return tensor->shape[0];
}

int *data_of(const TensorImpl *tensor) {
    return tensor->storage->data;
}
