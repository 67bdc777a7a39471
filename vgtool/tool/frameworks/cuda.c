/* The boundary to the GPU. CUDA's functions are found by name in any object, since the runtime is often linked in. */
#include "frameworks/adapter.h"

#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_wordfm.h"

#include "base/intern.h"
#include "frameworks/cuda_calls.h"
#include "hooks/hooks.h"
#include "vgcore/client.h"
#include "vgcore/debuginfo.h"

static WordFM *hooked; /* interned symbols */

/* For each thread, whether it is in one of the functions. The runtime does its work through the driver. */
static Bool *is_inside;

static Bool on_entry(HookCall *call) {
    const CudaFunction *function = call->hook->data;
    Addr block = cuda_argument(call->arguments, function->from, 0);
    CudaCopy copy;
    if (is_inside[call->tid])
        return False;
    is_inside[call->tid] = True;
    if (function->action == CUDA_FREE)
        cuda_remove_block(block);
    for (UWord i = 0; cuda_read_copy(&copy, function, call->arguments, i); i++)
        cuda_before_copy(call->tid, &copy, call->hook->symbol);
    return True;
}

static void add_block(HookCall *call, const CudaFunction *function) {
    Addr start;
    SizeT size =
        cuda_argument(call->arguments, function->width, 0) * cuda_argument(call->arguments, function->height, 1);
    Bool is_pinned = function->action == CUDA_ALLOCATE_PINNED;
    if (client_read(&start, call->arguments[0], sizeof start))
        cuda_add_block(call->tid, start, size, is_pinned ? trace_at(call->tid, &call->entry) : NULL);
}

static void on_return(HookCall *call) {
    const CudaFunction *function = call->hook->data;
    CudaCopy copy;
    is_inside[call->tid] = False;
    if ((UInt)call->result != 0)
        return;
    if (function->action == CUDA_ALLOCATE_PINNED || function->action == CUDA_ALLOCATE_DEVICE)
        add_block(call, function);
    if (function->action == CUDA_SHARE)
        cuda_share_block(cuda_argument(call->arguments, function->from, 0));
    for (UWord i = 0; cuda_read_copy(&copy, function, call->arguments, i); i++)
        cuda_after_copy(call->tid, &copy);
}

static void add_hook(const HChar *symbol) {
    const CudaFunction *function = symbol[0] == 'c' && symbol[1] == 'u' ? cuda_find_function(symbol) : NULL;
    if (function == NULL || VG_(addToFM)(hooked, (UWord)intern_string(symbol), 0))
        return;
    Hook *hook = VG_(malloc)("tensor.cuda", sizeof *hook);
    *hook = (Hook){.symbol = intern_string(symbol), .on_entry = on_entry, .on_return = on_return, .data = function};
    hooks_add(hook);
}

/* There are hundreds of variants, so only those that exist get a hook. */
static void on_object(const DebugInfo *object) {
    for (UInt i = 0, count = core_symbol_count(object); i < count; i++) {
        Symbol symbol;
        core_symbol(object, i, &symbol);
        add_hook(symbol.name);
        for (const HChar **alias = symbol.aliases; alias != NULL && *alias != NULL; alias++)
            add_hook(*alias);
    }
}

static void init(void) {
    hooked = VG_(newFM)(VG_(malloc), "tensor.cuda", VG_(free), NULL);
    is_inside = VG_(calloc)("tensor.cuda", VG_N_THREADS, sizeof *is_inside);
    cuda_memory_init();
    hooks_observe_objects(on_object);
}

const Adapter cuda_adapter = {.init = init};
