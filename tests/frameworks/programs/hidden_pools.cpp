// Has the symbols by which Arrow and ONNX Runtime are recognised. With -DKNOWN, also a pool that is shaped like
// Arrow's.
#include <cstdint>
#include <cstdio>

extern "C" void *OrtGetApiBase() {
    return reinterpret_cast<void *>(-8);
}

namespace arrow {
struct Status {
    ~Status() {}
    void *error = nullptr;
};

struct MimallocMemoryPool {
    virtual ~MimallocMemoryPool() {}
    virtual Status Allocate(int64_t, int64_t, uint8_t **out) {
        *out = bytes;
        return {};
    }
    virtual Status Reallocate(int64_t, int64_t, int64_t, uint8_t **) {
        return {};
    }
    virtual void Free(uint8_t *, int64_t, int64_t) {}
    uint8_t bytes[64];
};

#ifdef KNOWN
struct ProxyMemoryPool {
    Status Allocate(int64_t, int64_t, uint8_t **);
};

Status ProxyMemoryPool::Allocate(int64_t, int64_t, uint8_t **) {
    return {};
}
#endif

MimallocMemoryPool *default_memory_pool() {
    static MimallocMemoryPool pool;
    return &pool;
}
} // namespace arrow

int main() {
    OrtGetApiBase();
    OrtGetApiBase();
    auto *pool = arrow::default_memory_pool();
    uint8_t *buffer;
    pool->Allocate(8, 64, &buffer);
    buffer[0] = 1;
    pool->Reallocate(8, 32, 64, &buffer); // ORIGIN
    if (buffer[0])
        std::puts("kept");
    if (buffer[20]) // USE
        std::puts("garbage");
    pool->Free(buffer, 32, 64);
    return pool->bytes[21];
}
