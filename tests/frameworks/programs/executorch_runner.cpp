// Runs the methods of executorch_export.py, as an application does, and then that of executorch_export_traced.py.
#include <cstdio>
#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>

using namespace executorch::extension;

static float last_result(Module &module, const char *method, float *input, int rows) {
    auto outputs = module.execute(method, from_blob(input, {rows, 4}));
    const auto &tensor = outputs.get()[0].toTensor();
    return tensor.const_data_ptr<float>()[tensor.numel() - 1];
}

static void use(const executorch::runtime::EValue &output) {
    if (output.toTensor().const_data_ptr<float>()[7] > 0)
        std::puts("positive");
}

int main(int, char **argv) {
    Module module(argv[1]);
    float input[32] = {1};
    for (int again = 0; again < 2; again++)
        for (const char *method : {"delegated", "branching", "stateful"})
            std::printf("%s %g\n", method, last_result(module, method, input, 2));

    if (last_result(module, "dynamic", input, 3) > 0) // USE dynamic
        std::puts("positive");

    float *unfilled = new float[8];                        // ORIGIN delegated
    if (last_result(module, "delegated", unfilled, 2) > 0) // USE delegated
        std::puts("positive");

    Module traced(argv[2]);
    auto outputs = traced.forward(from_blob(input, {2, 4})); // RUN traced
    use(outputs.get()[0]);                                   // USE named
    use(outputs.get()[1]);                                   // USE helper
    use(outputs.get()[2]);                                   // USE unnamed
}
