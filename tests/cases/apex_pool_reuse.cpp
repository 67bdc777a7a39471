// about: a caching allocator hands back a used block; the kernel skips padded rows, whose stale values are then summed
// expect: bug
// names: scores
// pool: cache_alloc 0
#include <cstdio>
#include <cstdlib>
#include <cstring>
#define NOINLINE __attribute__((noinline))

static void* cached_block;
static size_t cached_size;

extern "C" NOINLINE void* cache_alloc(size_t bytes) {
  if (!cached_block || cached_size < bytes) return std::malloc(bytes);
  void* p = cached_block;
  cached_block = nullptr;
  return p;
}
extern "C" NOINLINE void cache_release(void* p, size_t bytes) {
  std::free(cached_block);
  cached_block = p, cached_size = bytes;
}

NOINLINE void attend(float* out, int valid_rows, int cols) {
  for (int i = 0; i < valid_rows * cols; i++) out[i] = 1.0f / cols;
}

int main(int argc, char**) {
  const int rows = 7 + argc, cols = 16;
  const size_t bytes = sizeof(float) * rows * cols;
  float* earlier = static_cast<float*>(cache_alloc(bytes));
  attend(earlier, rows, cols);
  cache_release(earlier, bytes);

  float* scores = static_cast<float*>(cache_alloc(bytes));  // ORIGIN
#ifdef FIXED
  std::memset(scores, 0, bytes);
#endif
  attend(scores, 5, cols);
  float total = 0;
  for (int i = 0; i < rows * cols; i++) total += scores[i];
  if (total > 5.5f) std::puts("probabilities do not add up");  // USE
  cache_release(scores, bytes);
  return 0;
}
