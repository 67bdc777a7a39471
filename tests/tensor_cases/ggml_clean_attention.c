// about: attention with a cache, views, in-place and fused ops and mapped weights, on two threads, computed repeatedly
// expect: clean
// flags: -I$GGML/include -L$GGML/lib -Wl,-rpath,$GGML/lib -lggml-base -lggml-cpu
#include "ggml-alloc.h"
#include "ggml-cpu.h"
#include <stdio.h>

enum { WIDTH = 32, STEPS = 3 };

int main(void) {
    static _Alignas(64) float file[WIDTH * WIDTH];
    static _Alignas(64) char arena[1 << 20];
    for (int i = 0; i < WIDTH * WIDTH; i++)
        file[i] = (i % 7 - 3) / 8.0f;
    ggml_backend_t backend = ggml_backend_cpu_init();
    ggml_backend_cpu_set_n_threads(backend, 2);
    struct ggml_context *model = ggml_init((struct ggml_init_params){1 << 16, NULL, true});
    struct ggml_tensor *weight = ggml_new_tensor_2d(model, GGML_TYPE_F32, WIDTH, WIDTH);
    ggml_backend_tensor_alloc(ggml_backend_cpu_buffer_from_ptr(file, sizeof file), weight, file);
    struct ggml_tensor *cache = ggml_new_tensor_2d(model, GGML_TYPE_F16, WIDTH, STEPS);
    ggml_backend_alloc_ctx_tensors(model, backend);
    ggml_gallocr_t allocator = ggml_gallocr_new(ggml_backend_cpu_buffer_type());

    for (int step = 0; step < STEPS; step++) {
        struct ggml_context *ctx = ggml_init((struct ggml_init_params){sizeof arena, arena, true});
        struct ggml_cgraph *graph = ggml_new_graph(ctx);
        struct ggml_tensor *x = ggml_new_tensor_1d(ctx, GGML_TYPE_F32, WIDTH);
        ggml_set_input(x);
        struct ggml_tensor *normal = ggml_mul(ctx, ggml_rms_norm(ctx, x, 1e-5f), ggml_view_1d(ctx, weight, WIDTH, 0));
        struct ggml_tensor *key = ggml_silu(ctx, ggml_mul_mat(ctx, weight, normal));
        ggml_build_forward_expand(graph, ggml_cpy(ctx, key, ggml_view_1d(ctx, cache, WIDTH, step * cache->nb[1])));
        struct ggml_tensor *keys = ggml_view_2d(ctx, cache, WIDTH, step + 1, cache->nb[1], 0);
        struct ggml_tensor *scores = ggml_soft_max(ctx, ggml_scale_inplace(ctx, ggml_mul_mat(ctx, keys, key), 0.2f));
        struct ggml_tensor *mixed = ggml_mul_mat(ctx, ggml_cont(ctx, ggml_transpose(ctx, keys)), scores);
        struct ggml_tensor *flat = ggml_sqr(ctx, ggml_reshape_2d(ctx, ggml_add(ctx, mixed, x), 8, 4));
        struct ggml_tensor *total = ggml_sum(ctx, flat);
        ggml_build_forward_expand(graph, total);
        ggml_free(ctx);
        ggml_gallocr_alloc_graph(allocator, graph);
        for (int again = 0; again < 2; again++) {
            ggml_backend_tensor_set(x, file + step + again, 0, ggml_nbytes(x));
            ggml_backend_graph_compute(backend, graph);
            printf("%g\n", *(float *)total->data);
        }
    }
    return 0;
}
