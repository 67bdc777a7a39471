// about: a tensor's data pointer is set by hand to a block whose last element is never written
// expect: bug
// tensor: {"name": "scale", "dtype": "float32", "shape": [2, 3, 4]}
// index: 1 2 3
// flags: -I$GGML/include -L$GGML/lib -Wl,-rpath,$GGML/lib -lggml-base -lggml-cpu
#include "ggml-cpu.h"
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    struct ggml_context *model = ggml_init((struct ggml_init_params){1 << 16, NULL, true});
    struct ggml_tensor *scale = ggml_new_tensor_3d(model, GGML_TYPE_F32, 4, 3, 2); // ORIGIN
    float *values = ggml_set_name(scale, "scale")->data = malloc(ggml_nbytes(scale));
    for (int i = 0; i < 23; i++)
        values[i] = 1;
#ifdef FIXED
    values[23] = 1;
#endif
    struct ggml_context *ctx = ggml_init((struct ggml_init_params){1 << 20, NULL, false});
    struct ggml_tensor *total = ggml_sum(ctx, scale);
    struct ggml_cgraph *graph = ggml_new_graph(ctx);
    ggml_build_forward_expand(graph, total);
    ggml_graph_compute_with_ctx(ctx, graph, 2);
    if (*(float *)total->data > 1) // USE
        puts("positive");
    return 0;
}
