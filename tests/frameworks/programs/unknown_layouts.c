/* Has the frameworks' symbols, but other layouts behind them. Each is called with objects that are full of zeros, of
   pointers, of noise, and with no object at all. The block that they are given must stay a plain heap block. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define FRAMEWORK(name, symbol)                                                                                        \
    void *name(void *, void *, void *, void *) __asm__(symbol);                                                        \
    void *name(void *a, void *b, void *c, void *d) {                                                                   \
        return a;                                                                                                      \
    }

FRAMEWORK(tensorflow_tensor, "_ZN10tensorflow6TensorC2EPN3tsl9AllocatorENS_8DataTypeERKNS_11TensorShapeE")
FRAMEWORK(tensorflow_compute, "_ZN10tensorflow16ThreadPoolDevice7ComputeEPNS_8OpKernelEPNS_15OpKernelContextE")
FRAMEWORK(dali_resize, "_ZN4dali10TensorListINS_10CPUBackendEE6ResizeERKNS_15TensorListShapeILin1EEE13_DALIDataType"
                       "NS_15BatchContiguityE")
FRAMEWORK(executorch_step, "_ZN10executorch7runtime6Method19execute_instructionEv")
FRAMEWORK(ggml_new, "ggml_new_tensor_1d")
FRAMEWORK(ggml_compute, "ggml_cpu_extra_compute_forward")

enum { WORDS = 256 };

int main(void) {
    int *data = malloc(64 * sizeof *data); // ORIGIN
    data[0] = 1;
    static uintptr_t objects[4][WORDS];
    for (int i = 0; i < WORDS; i++) {
        objects[1][i] = (uintptr_t)data;
        objects[2][i] = 0x9E3779B97F4A7C15 * (i + 1);
        objects[3][i] = 1;
    }
    void *type = (void *)1;
    for (int i = 0; i <= 4; i++) {
        void *object = i < 4 ? objects[i] : NULL;
        tensorflow_tensor(object, object, type, object);
        tensorflow_compute(object, object, object, NULL);
        dali_resize(object, objects[3], type, NULL);
        executorch_step(object, NULL, NULL, NULL);
        ggml_new(object, type, type, NULL);
        ggml_compute(object, object, NULL, NULL);
    }
    if (data[0] == 1)
        puts("kept");
    if (data[5] == 1) // USE
        puts("one");
    return 0;
}
