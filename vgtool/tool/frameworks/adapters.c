/* The table of adapters, and the module's two entry points. */
#include "frameworks/adapter.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"

#include "base/intern.h"
#include "frameworks/requests.h"

extern const Adapter cpython_adapter;
extern const Adapter openmp_adapter;
extern const Adapter numpy_adapter;
extern const Adapter pytorch_adapter;
extern const Adapter tensorflow_adapter;
extern const Adapter dali_adapter;
extern const Adapter executorch_adapter;
extern const Adapter ggml_adapter;
extern const Adapter cuda_adapter;

static const Adapter *const adapters[] = {
    &cpython_adapter, &openmp_adapter,     &numpy_adapter, &pytorch_adapter, &tensorflow_adapter,
    &dali_adapter,    &executorch_adapter, &ggml_adapter,  &cuda_adapter,
};

enum { N_ADAPTERS = sizeof adapters / sizeof adapters[0], MAX_UNKNOWN_FRAMEWORKS = 32 };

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

void adapter_unknown_version(const HChar *framework, const HChar *reason) {
    static const HChar *said[MAX_UNKNOWN_FRAMEWORKS];
    framework = intern_string(framework);
    for (UInt i = 0; i < MAX_UNKNOWN_FRAMEWORKS && said[i] != framework; i++) {
        if (said[i] != NULL)
            continue;
        said[i] = framework;
        VG_(umsg)("This version of %s is not recognised: %s.\n", framework, reason);
        VG_(umsg)
        ("Its memory is still checked, but reports will show %s.\n",
         VG_STREQ(framework, "Python") ? "no Python lines" : "plain heap origins for it");
        return;
    }
}
