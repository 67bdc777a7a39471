/* The table of adapters, and the module's two entry points. */
#include "frameworks/adapter.h"

#include "frameworks/requests.h"

extern const Adapter cpython_adapter;
extern const Adapter openmp_adapter;
extern const Adapter numpy_adapter;
extern const Adapter pytorch_adapter;
extern const Adapter torch_fill_adapter;
extern const Adapter torch_sharing_adapter;
extern const Adapter tensorflow_adapter;
extern const Adapter dali_adapter;
extern const Adapter executorch_adapter;
extern const Adapter ggml_adapter;
extern const Adapter cuda_adapter;
extern const Adapter onnxruntime_adapter;
extern const Adapter xla_adapter;
extern const Adapter arrow_adapter;

static const Adapter *const adapters[] = {
    &cpython_adapter,       &openmp_adapter,      &numpy_adapter, &pytorch_adapter,    &torch_fill_adapter,
    &torch_sharing_adapter, &tensorflow_adapter,  &dali_adapter,  &executorch_adapter, &ggml_adapter,
    &cuda_adapter,          &onnxruntime_adapter, &xla_adapter,   &arrow_adapter,
};

enum { N_ADAPTERS = sizeof adapters / sizeof adapters[0] };

void adapters_init(void) {
    for (UInt i = 0; i < N_ADAPTERS; i++)
        if (adapters[i]->init != NULL)
            adapters[i]->init();
}

Bool adapters_handle_request(ThreadId tid, const UWord *arguments, UWord *result) {
    if (requests_handle(tid, arguments, result))
        return True;
    for (UInt i = 0; i < N_ADAPTERS; i++)
        if (adapters[i]->handle_request != NULL && adapters[i]->handle_request(tid, arguments, result))
            return True;
    return False;
}
