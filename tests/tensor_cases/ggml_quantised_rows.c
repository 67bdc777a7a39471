// about: a loader forgets the last row of a quantised matrix in a backend's buffer
// expect: bug
// tensor: {"name": "blk.0.weight", "dtype": "q8_0", "shape": [3, 64]}
// index: 2 *
// flags: -I$GGML/include -L$GGML/lib -Wl,-rpath,$GGML/lib -lggml-base -lggml-cpu
#include "ggml-alloc.h"
#include "ggml-cpu.h"
#include <stdio.h>

int main(void) {
    float row[64];
    struct ggml_context *model = ggml_init((struct ggml_init_params){1 << 16, NULL, true});
    struct ggml_tensor *weight = ggml_new_tensor_2d(model, GGML_TYPE_Q8_0, 64, 3); // ORIGIN
    ggml_backend_alloc_ctx_tensors_from_buft(model, ggml_backend_cpu_buffer_type());
    ggml_format_name(weight, "blk.%d.weight", 0);
    for (int i = 0; i < 64; i++)
        row[i] = i;
#ifdef FIXED
    int rows = 3;
#else
    int rows = 2;
#endif
    for (int i = 0; i < rows; i++)
        ggml_quantize_chunk(GGML_TYPE_Q8_0, row, (char *)weight->data + i * weight->nb[1], 0, 1, 64, NULL);
    FILE *file = fopen("/dev/null", "w");
    setbuf(file, NULL);
    fwrite(weight->data, 1, ggml_nbytes(weight), file); // USE
    return 0;
}
