// about: a graph is allocated again in the same buffer, and this time one of its inputs is only half set
// expect: bug
// tensor: {"name": "mask", "dtype": "float32", "shape": [2, 16]}
// index: 1 *
// flags: -I$GGML/include -L$GGML/lib -Wl,-rpath,$GGML/lib -lggml-base -lggml-cpu
#include "ggml-alloc.h"
#include "ggml-cpu.h"
#include <stdio.h>

static float evaluate(ggml_backend_t backend, ggml_gallocr_t allocator, int mask_rows) {
    static const float ones[32] = {1};
    struct ggml_context *ctx = ggml_init((struct ggml_init_params){1 << 20, NULL, true});
    struct ggml_tensor *x = ggml_set_name(ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 16, 2), "x");
    struct ggml_tensor *mask = ggml_set_name(ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 16, 2), "mask"); // ORIGIN
    ggml_set_input(x);
    ggml_set_input(mask);
    struct ggml_tensor *total = ggml_sum(ctx, ggml_scale(ctx, ggml_add(ctx, mask, ggml_sqr(ctx, x)), 2));
    struct ggml_cgraph *graph = ggml_new_graph(ctx);
    ggml_build_forward_expand(graph, total);
    ggml_gallocr_alloc_graph(allocator, graph);
    ggml_backend_tensor_set(x, ones, 0, sizeof ones);
    ggml_backend_tensor_set(mask, ones, 0, mask_rows * mask->nb[1]);
    ggml_backend_graph_compute(backend, graph); // COPY
    float result;
    ggml_backend_tensor_get(total, &result, 0, sizeof result);
    ggml_free(ctx);
    return result;
}

int main(void) {
    ggml_backend_t backend = ggml_backend_cpu_init();
    ggml_backend_cpu_set_n_threads(backend, 1);
    ggml_gallocr_t allocator = ggml_gallocr_new(ggml_backend_cpu_buffer_type());
    printf("%g\n", evaluate(backend, allocator, 2));
#ifdef FIXED
    int rows = 2;
#else
    int rows = 1;
#endif
    if (evaluate(backend, allocator, rows) > 1) // USE
        puts("positive");
    return 0;
}
