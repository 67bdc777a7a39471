/* PyTorch makes every CPU tensor in one of three functions, which get its shape and dtype as arguments and its memory
   from c10::alloc_cpu. A mangled name states the arguments, so no struct's layout has to be known for that, and a
   version that changes them is not matched. */
#include "frameworks/adapter.h"

#include "pub_tool_hashtable.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "frameworks/cpython_objects.h"
#include "frameworks/torch_layout.h"
#include "frameworks/torch_modules.h"
#include "frameworks/torch_paths.h"
#include "frameworks/torch_types.h"
#include "hooks/hooks.h"
#include "tensor/registry.h"
#include "vgcore/client.h"

/* at::detail::empty_generic(IntArrayRef, Allocator *, DispatchKeySet, ScalarType, optional<MemoryFormat>) */
#define EMPTY                                                                                                          \
    "_ZN2at6detail13empty_genericEN3c108ArrayRefIlEEPNS1_9AllocatorENS1_14DispatchKeySetENS1_10ScalarTypeE"            \
    "St8optionalINS1_12MemoryFormatEE"
/* at::detail::empty_strided_generic(IntArrayRef, IntArrayRef, Allocator *, DispatchKeySet, ScalarType) */
#define EMPTY_STRIDED                                                                                                  \
    "_ZN2at6detail21empty_strided_genericEN3c108ArrayRefIlEES3_PNS1_9AllocatorENS1_14DispatchKeySetENS1_10ScalarTypeE"
/* at::native::resize_(const Tensor &, IntArrayRef, optional<MemoryFormat>) */
#define RESIZE "_ZN2at6native7resize_ERKNS_6TensorEN3c108ArrayRefIlEESt8optionalINS4_12MemoryFormatEE"
/* at::native::empty_permuted_symint(SymIntArrayRef, IntArrayRef physical_layout, ...) */
#define EMPTY_PERMUTED "_ZN2at6native21empty_permuted_symintEN3c108ArrayRefINS1_6SymIntEEENS2_IlEE*"
#define ALLOC_CPU "_ZN3c109alloc_cpuEm"

enum { CHANNELS_LAST = 2, CHANNELS_LAST_3D = 3 };

/* The tensor that a thread is making. */
typedef struct {
    const TorchType *type; /* NULL if there is none */
    CodePoint entry;
    UWord rank;
    Addr shape, strides;
    Bool channels_last;
    const Trace *assigned; /* for one that is resized, its creation */
    Addr data;             /* once it has been allocated */
} Making;

static Making *making;

/* resize_ is not told the dtype or the creation, so they are kept by the address of the TensorImpl, until another takes
 * its place. */
typedef struct {
    VgHashNode node;
    ULong instance; /* of the heap block */
    const TorchType *type;
    const Trace *born;
} Made;

static VgHashTable *made_tensors;

static Bool layout_is_unknown; /* torch_layout.h does not fit this version */
static Bool sees_results;      /* the hook on handing a tensor to Python works */

/* The argument is a std::optional<MemoryFormat>: a value byte, then a flag byte. */
static Bool is_channels_last(UWord format) {
    return (UChar)(format >> 8) != 0 && ((UChar)format == CHANNELS_LAST || (UChar)format == CHANNELS_LAST_3D);
}

/* `tensor` is the address of an at::Tensor, which is one pointer. */
static Bool find_implementation(ThreadId tid, Addr tensor, Object *block) {
    Addr implementation;
    if (!client_read(&implementation, tensor, sizeof implementation))
        return False;
    object_at(tid, implementation, block);
    return block->kind == OBJECT_HEAP;
}

static Bool begin(HookCall *call, Making tensor) {
    tensor.entry = call->entry;
    making[call->tid] = tensor;
    call->saved[0] = (UWord)tensor.type;
    return True;
}

/* The first argument of the two that return a tensor is where it goes. */
static Bool on_empty(HookCall *call) {
    const UWord *argument = call->arguments;
    return begin(call, (Making){.shape = argument[1],
                                .rank = argument[2],
                                .type = torch_type((UChar)argument[5]),
                                .channels_last = is_channels_last(argument[6])});
}

static Bool on_empty_strided(HookCall *call) {
    const UWord *argument = call->arguments;
    return begin(call, (Making){.shape = argument[1],
                                .rank = argument[2],
                                .strides = argument[3],
                                .type = torch_type((UChar)argument[7])});
}

static Bool on_resize(HookCall *call) {
    const UWord *argument = call->arguments;
    Object block;
    if (!find_implementation(call->tid, argument[0], &block))
        return False;
    const Made *made = VG_(HT_lookup)(made_tensors, block.start);
    if (made == NULL || made->instance != block.instance)
        return False;
    return begin(call, (Making){.shape = argument[1],
                                .rank = argument[2],
                                .type = made->type,
                                .assigned = made->born,
                                .channels_last = is_channels_last(argument[3])});
}

static void after_resize(HookCall *call) {
    making[call->tid].type = NULL;
}

static void check_layout(Addr implementation, Addr data) {
    if (layout_is_unknown || data == 0 || torch_storage_start(implementation) == data)
        return;
    layout_is_unknown = True;
    adapter_notice("unknown_version", "PyTorch",
                   "This version of PyTorch is not recognised in full: c10::TensorImpl has another layout.",
                   "Parameters are not named by their paths, and the fill of deterministic algorithms counts as data.");
}

static void after_empty(HookCall *call) {
    Object block;
    making[call->tid].type = NULL;
    if (!find_implementation(call->tid, call->arguments[0], &block))
        return;
    check_layout(block.start, making[call->tid].data);
    Made *made = VG_(HT_remove)(made_tensors, block.start);
    if (made == NULL)
        made = VG_(malloc)("tensor.pytorch", sizeof *made);
    *made = (Made){.node.key = block.start,
                   .instance = block.instance,
                   .type = (const TorchType *)call->saved[0],
                   .born = trace_at(call->tid, &call->entry)};
    VG_(HT_add_node)(made_tensors, made);
}

/* In elements. The channels are axis 1, and change fastest. */
static void set_channels_last(Long *strides, const Long *shape, UInt rank) {
    ULong stride = (ULong)shape[1];
    strides[1] = 1;
    for (UInt axis = rank - 1; axis > 1; axis--) {
        strides[axis] = (Long)stride;
        stride *= (ULong)shape[axis];
    }
    strides[0] = (Long)stride;
}

/* A maker that was left by an exception is no longer above this call on the stack. */
static Bool on_alloc(HookCall *call) {
    const Making *tensor = &making[call->tid];
    return tensor->type != NULL && tensor->rank <= TENSOR_MAX_RANK && call->entry.sp < tensor->entry.sp;
}

static void after_alloc(HookCall *call) {
    Making made = making[call->tid];
    making[call->tid].type = NULL;
    Long shape[TENSOR_MAX_RANK], strides[TENSOR_MAX_RANK];
    SizeT axes_bytes = made.rank * sizeof(Long);
    if (made.type == NULL || call->result == 0 || (made.rank > 0 && !client_read(shape, made.shape, axes_bytes)))
        return;
    TensorSpec spec = {.framework = "PyTorch",
                       .dtype = made.type->name,
                       .data = call->result,
                       .element_bits = 8 * made.type->bytes,
                       .rank = (UInt)made.rank,
                       .shape = shape,
                       .born = trace_at(call->tid, &call->entry)};
    if (made.rank > 0 && (made.strides != 0 || (made.channels_last && made.rank > 2))) {
        if (made.strides == 0)
            set_channels_last(strides, shape, spec.rank);
        else if (!client_read(strides, made.strides, axes_bytes))
            return;
        for (UInt axis = 0; axis < spec.rank; axis++)
            strides[axis] = (Long)((ULong)strides[axis] * made.type->bytes);
        spec.strides = strides;
    }
    Tensor *tensor = tensor_create(call->tid, &spec);
    if (tensor == NULL)
        return;
    tensor->assigned = made.assigned;
    if (!layout_is_unknown) {
        /* It is scratch until Python gets it, unless Python had it before this call resized it. */
        tensor->is_scratch = sees_results && (made.assigned == NULL || made.assigned->python == spec.born->python);
        tensor_set_model_reader(tensor, &torch_model_reader);
    }
    /* The sizes differ for a view with an offset that is resized. */
    if (tensor->start == call->result && tensor->size == call->arguments[0]) {
        tensor_place(call->tid, tensor, TENSOR_KEEP);
        making[call->tid].data = call->result;
    }
    tag_release(&tensor->tag);
}

/* It has made a dense tensor with the axes in the order of their memory, and returns a view of that. */
static void after_empty_permuted(HookCall *call) {
    const Tensor *dense = tensor_at(making[call->tid].data);
    Long order[TENSOR_MAX_RANK], shape[TENSOR_MAX_RANK] = {0}, strides[TENSOR_MAX_RANK] = {0};
    if (dense == NULL || dense->rank < 2 || dense->rank != call->arguments[4] ||
        !client_read(order, call->arguments[3], dense->rank * sizeof(Long)))
        return;
    for (UInt i = 0; i < dense->rank; i++) {
        if ((ULong)order[i] >= dense->rank)
            return;
        shape[order[i]] = dense->axes[i].length;
        strides[order[i]] = dense->axes[i].stride_bits / 8;
    }
    TensorSpec spec = {.framework = dense->framework,
                       .dtype = dense->dtype,
                       .data = dense->data,
                       .element_bits = dense->block_bits,
                       .rank = dense->rank,
                       .shape = shape,
                       .strides = strides,
                       .born = dense->born};
    Tensor *permuted = tensor_register(call->tid, &spec, TENSOR_KEEP);
    if (permuted != NULL && !layout_is_unknown) {
        permuted->is_scratch = sees_results;
        tensor_set_model_reader(permuted, &torch_model_reader);
    }
}

/* The first argument is the address of an at::Tensor that Python is about to get. */
static void note_result(HookCall *call) {
    Tensor *tensor = tensor_at(torch_storage_start(cpython_word(call->arguments[0])));
    if (tensor == NULL)
        return;
    if (!tensor->is_scratch && tensor->models != NULL)
        torch_paths_note_view(tensor, call);
    tensor->is_scratch = False;
}

static Bool on_wrap(HookCall *call) {
    sees_results = True;
    torch_modules_begin(); /* for a program that starts Python after it has loaded PyTorch */
    note_result(call);
    return False;
}

/* The code that torch.compile generates gives one buffer to several values, by assignments in Python. */
static void notice_if_compiled_kernel(const DebugInfo *object) {
    if (VG_(strstr)(VG_(DebugInfo_get_filename)(object), ".main.so") != NULL &&
        hooks_find_symbol(object, "PyInit_kernel") != 0)
        adapter_hidden_pool("torch.compile", "its generated code reuses buffers",
                            "Set TORCH_COMPILE_DISABLE=1, or torch._inductor.config.allow_buffer_reuse = False");
}

static void on_object(const DebugInfo *object) {
    notice_if_compiled_kernel(object);
    if (VG_(strcmp)(VG_(DebugInfo_get_soname)(object), "libtorch_cpu.so") != 0)
        return;
    torch_modules_begin();
    if (hooks_find_symbol(object, EMPTY) == 0 || hooks_find_symbol(object, EMPTY_STRIDED) == 0)
        adapter_unknown_version("PyTorch", "at::detail::empty_generic is missing or takes other arguments");
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = EMPTY, .on_entry = on_empty, .on_return = after_empty},
        {.symbol = EMPTY_STRIDED, .on_entry = on_empty_strided, .on_return = after_empty},
        {.symbol = EMPTY_PERMUTED, .on_return = after_empty_permuted},
        {.symbol = RESIZE, .on_entry = on_resize, .on_return = after_resize},
        {.symbol = ALLOC_CPU, .on_entry = on_alloc, .on_return = after_alloc},
        {.symbol = "_Z16THPVariable_Wrap*", .on_entry = on_wrap},
        {.symbol = "_ZN5torch5utils16base_tensor_ctorEP7_objectS2_", .on_return = note_result},
    };
    making = VG_(calloc)("tensor.pytorch", VG_N_THREADS, sizeof *making);
    made_tensors = VG_(HT_construct)("tensor.pytorch");
    hooks_observe_objects(on_object);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter pytorch_adapter = {.init = init};
