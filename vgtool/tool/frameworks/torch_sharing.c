/* Tensors that PyTorch passes between processes in shared memory.

   Each process has its own record of what is undefined, and sees nothing of what another writes. A DataLoader's worker
   has finished a batch when it sends it, so that is where the batch is checked. Any other shared tensor may yet be
   filled by another process, so it counts as written once one can reach it. */
#include "frameworks/adapter.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"

#include "base/buffer.h"
#include "finding/report.h"
#include "finding/worker_causes.h"
#include "frameworks/cpython.h"
#include "frameworks/cpython_objects.h"
#include "frameworks/torch_layout.h"
#include "hooks/hooks.h"
#include "shadow/shadow.h"
#include "trace/python.h"
#include "vgcore/options.h"

typedef struct {
    Addr start;
    SizeT size;
    ULong inode; /* tells it from a later mapping at the same address */
} SharedStorage;

/* SharedStorage: those that had undefined bytes, and that no other process could reach yet. */
static XArray *unshared;
static Bool is_loaded, has_forked_worker;

static Bool runs_in(const Trace *trace, const HChar *function) {
    for (const PythonStack *stack = trace->python; stack != NULL; stack = python_caller(stack))
        if (python_frame(stack)->is_library && string_starts_with(python_frame(stack)->function, function))
            return True;
    return False;
}

static Bool has_undefined_bytes(const SharedStorage *storage) {
    const NSegment *segment = VG_(am_find_nsegment)(storage->start);
    return segment != NULL && segment->kind == SkFileC && segment->ino == storage->inode &&
           storage->size <= segment->end + 1 - storage->start &&
           shadow_defined_prefix(storage->start, storage->size) < storage->size;
}

static void stop_checking(const SharedStorage *storage) {
    static Bool said;
    if (!said)
        adapter_notice(
            "shared_memory", "PyTorch",
            "A PyTorch tensor with unwritten elements is shared with another process, which may write them unseen.",
            "They count as written from here on. undefgrind.assert_defined can check a tensor before it is shared.");
    said = True;
    shadow_mark_defined(storage->start, storage->size);
}

/* The thread that sends has no frame of the user's. A forked worker's main thread still has the one that started it. */
static void check_batch(ThreadId tid, const SharedStorage *storage, const PythonStack *loop) {
    cpython_show_stack(loop);
    report_memory_use(tid, FINDING_WORKER_BATCH, storage->start, storage->size, NULL);
    cpython_show_stack(NULL);
    shadow_mark_defined(storage->start, storage->size);
}

/* fromDataPtr says whether a storage is in shared memory. It is asked when one is moved there, and when one is sent. */
static void after_from_data_pointer(HookCall *call) {
    SharedStorage storage = {cpython_word(call->arguments[0]), torch_storage_size(call->arguments[0]), 0};
    const NSegment *segment = call->result != 0 ? VG_(am_find_nsegment)(storage.start) : NULL;
    if (segment == NULL)
        return;
    storage.inode = segment->ino;
    if (!has_undefined_bytes(&storage))
        return;
    const PythonStack *loop;
    if (!runs_in(trace_at(call->tid, &call->entry), "reduce_storage")) {
        for (Word i = VG_(sizeXA)(unshared); i-- > 0;) {
            const SharedStorage *earlier = VG_(indexXA)(unshared, i);
            if (earlier->start == storage.start || !has_undefined_bytes(earlier))
                VG_(removeIndexXA)(unshared, i);
        }
        VG_(addToXA)(unshared, &storage);
    } else if (cpython_is_inside("_worker_loop", &loop)) {
        check_batch(call->tid, &storage, loop);
    } else {
        stop_checking(&storage);
    }
}

/* The other ways to start a worker also fork, but then call exec. */
static void before_fork(ThreadId tid) {
    const PythonStack *stack = is_loaded && cpython_layout() != NULL ? trace_of_thread(tid)->python : NULL;
    has_forked_worker |= stack != NULL && string_equals(string_base_name(python_frame(stack)->file), "popen_fork.py");
    if (has_forked_worker)
        worker_causes_share();
    for (Word i = 0; i < VG_(sizeXA)(unshared); i++)
        if (has_undefined_bytes(VG_(indexXA)(unshared, i)))
            stop_checking(VG_(indexXA)(unshared, i));
    VG_(dropTailXA)(unshared, VG_(sizeXA)(unshared));
}

static Bool on_map(HookCall *call) {
    static Bool said;
    if (said || has_forked_worker || core_traces_children())
        return False;
    said = runs_in(trace_at(call->tid, &call->entry), "rebuild_storage_");
    if (said)
        adapter_notice(
            "unchecked_process", "PyTorch",
            "A PyTorch tensor has arrived from a process that is not checked, so all of it counts as written.",
            "To check a DataLoader's workers, give --trace-children=yes, or start them with \"fork\".");
    return False;
}

static void on_object(const DebugInfo *object) {
    is_loaded |= string_equals(VG_(DebugInfo_get_soname)(object), "libtorch_cpu.so");
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = "_ZN2at12MapAllocator11fromDataPtrERKN3c107DataPtrE", .on_return = after_from_data_pointer},
        {.symbol = "_ZN21THManagedMapAllocator11fromDataPtrERKN3c107DataPtrE", .on_return = after_from_data_pointer},
        {.symbol = "_ZN2at12MapAllocator11makeDataPtrE*", .on_entry = on_map},
        {.symbol = "_ZN21THManagedMapAllocator11makeDataPtrE*", .on_entry = on_map},
    };
    unshared = VG_(newXA)(VG_(malloc), "tensor.pytorch.shared", VG_(free), sizeof(SharedStorage));
    hooks_observe_objects(on_object);
    VG_(atfork)(before_fork, NULL, NULL);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter torch_sharing_adapter = {.init = init};
