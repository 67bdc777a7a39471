// about: a custom op on three threads skips its last row, in memory that the graph allocator took from an earlier node
// expect: bug
// tensor: {"name": "doubled", "dtype": "float32", "shape": [4, 8]}
// index: 3 *
// flags: -I$GGML/include -L$GGML/lib -Wl,-rpath,$GGML/lib -lggml-base -lggml-cpu
#include "ggml-alloc.h"
#include "ggml-cpu.h"
#include <stdio.h>

static void twice(struct ggml_tensor *out, const struct ggml_tensor *in, int thread, int threads, void *unused) {
#ifdef FIXED
    int rows = (4 + threads - 1) / threads;
#else
    int rows = 4 / threads;
#endif
    for (int i = 8 * rows * thread; i < 8 * rows * (thread + 1) && i < 32; i++)
        ((float *)out->data)[i] = 2 * ((float *)in->data)[i];
}

int main(void) {
    static const float ones[32] = {1};
    struct ggml_context *ctx = ggml_init((struct ggml_init_params){1 << 20, NULL, true});
    struct ggml_tensor *x = ggml_new_tensor_2d(ctx, GGML_TYPE_F32, 4, 8);
    ggml_set_input(x);
    struct ggml_tensor *turned = ggml_cont(ctx, ggml_transpose(ctx, ggml_sqr(ctx, x)));
    struct ggml_tensor *doubled = ggml_map_custom1(ctx, turned, twice, GGML_N_TASKS_MAX, NULL); // ORIGIN
    struct ggml_tensor *total = ggml_sum(ctx, ggml_set_name(doubled, "doubled"));
    struct ggml_cgraph *graph = ggml_new_graph(ctx);
    ggml_build_forward_expand(graph, total);
    ggml_gallocr_alloc_graph(ggml_gallocr_new(ggml_backend_cpu_buffer_type()), graph);
    ggml_backend_t backend = ggml_backend_cpu_init();
    ggml_backend_cpu_set_n_threads(backend, 3);
    ggml_backend_tensor_set(x, ones, 0, sizeof ones);
    ggml_backend_graph_compute(backend, graph);
    if (*(float *)total->data > 1) // USE
        puts("positive");
    return 0;
}
