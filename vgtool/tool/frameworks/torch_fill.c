/* With torch.use_deterministic_algorithms(True), PyTorch fills new memory with NaN or with the largest integer. That is
   no more the program's data than garbage is, so the memory becomes undefined again. Its bytes do not change. */
#include "frameworks/adapter.h"

#include "frameworks/cpython_objects.h"
#include "frameworks/torch_layout.h"
#include "hooks/hooks.h"
#include "shadow/shadow.h"
#include "tensor/registry.h"

static Bool is_deterministic;

/* at::Context::setDeterministicAlgorithms(bool mode, bool warn_only) */
static Bool on_set_mode(HookCall *call) {
    is_deterministic = (UChar)call->arguments[1] != 0;
    return False;
}

/* The first argument of each of the others is the address of the at::Tensor: the result, or the one to resize. */
static Addr storage_of(const HookCall *call) {
    return torch_storage_start(cpython_word(call->arguments[0]));
}

/* The size of the tensor or heap block that starts there, or 0. */
static SizeT size_at(ThreadId tid, Addr start) {
    Object owner;
    object_at(tid, start, &owner);
    return (owner.kind == OBJECT_TENSOR || owner.kind == OBJECT_HEAP) && owner.start == start ? owner.size : 0;
}

static Bool on_empty(HookCall *call __attribute__((unused))) {
    return is_deterministic;
}

/* A storage that grows keeps what it held. Where its size is unknown, all of it counts as kept. */
static Bool on_resize(HookCall *call) {
    Addr start = is_deterministic ? storage_of(call) : 0;
    call->saved[0] = start;
    call->saved[1] = start != 0 ? size_at(call->tid, start) : 0;
    return is_deterministic && (start == 0 || call->saved[1] != 0);
}

static void after_fill(HookCall *call) {
    Addr start = storage_of(call);
    const Tensor *tensor = tensor_at(start);
    SizeT kept = call->saved[1];
    if (start != call->saved[0] && tensor != NULL && tensor->start == start && tensor->size > kept)
        shadow_mark_fresh(start + kept, tensor->size - kept);
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = "_ZN2at7Context26setDeterministicAlgorithmsEbb", .on_entry = on_set_mode},
        {.symbol = "_ZN2at6native9empty_cpuE*", .on_entry = on_empty, .on_return = after_fill},
        {.symbol = "_ZN2at6native17empty_strided_cpuE*", .on_entry = on_empty, .on_return = after_fill},
        {.symbol = "_ZN2at6native7resize_ERKNS_6TensorE*", .on_entry = on_resize, .on_return = after_fill},
    };
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter torch_fill_adapter = {.init = init};
