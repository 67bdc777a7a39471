/* TensorFlow makes every tensor that has memory of its own in one constructor, and runs every CPU kernel through one
   function. The kernel gives the tensor its name. An assignment usually moves no data: the variable takes the buffer.
 */
#include "frameworks/adapter.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "frameworks/tensorflow_layout.h"
#include "hooks/hooks.h"
#include "trace/python.h"

/* Tensor(Allocator *, DataType, const TensorShape &), and its overload with attributes */
#define CONSTRUCTOR "_ZN10tensorflow6TensorC2EPN3tsl9AllocatorENS_8DataTypeERKNS_11TensorShapeE"
#define CONTEXT "10tensorflow15OpKernelContext"

/* The kernel that a thread is running. */
typedef struct {
    Addr kernel; /* 0 if there is none */
    Bool is_nested;
    Addr assigned_value, variable_handle; /* the inputs of an AssignVariableOp; 0 once it has made a copy */
} Running;

static Running *running;
static Bool is_unknown;

static void give_up(const HChar *reason) {
    is_unknown = True;
    adapter_unknown_version("TensorFlow", reason);
}

/* Both names are empty outside a kernel. */
static void read_kernel(ThreadId tid, TensorflowKernel *kernel) {
    if (running[tid].kernel == 0 || !tensorflow_read_kernel(kernel, running[tid].kernel))
        kernel->node[0] = kernel->op[0] = '\0';
}

static Bool is_op(const TensorflowKernel *kernel, const HChar *op) {
    return VG_(strcmp)(kernel->op, op) == 0;
}

/* A small graph runs on the thread that called it, but that line's variable is not the name of each of its nodes. */
static Bool is_eager(ThreadId tid, const PythonStack *stack) {
    for (const PythonStack *s = stack; s != NULL && python_frame(s)->is_library; s = python_caller(s))
        if (VG_(strcmp)(python_frame(s)->function, "call_function") == 0 ||
            VG_(strcmp)(python_frame(s)->function, "_call_tf_sessionrun") == 0)
            return False;
    return stack != NULL && !running[tid].is_nested;
}

/* Registers the tensorflow::Tensor at `address` as a result of the thread's kernel. */
static void place(HookCall *call, Addr address, TensorContents contents) {
    TensorflowTensor tensor;
    TensorflowKernel kernel;
    HChar variable[CXX_TEXT_BYTES];
    if (!tensorflow_read_tensor(&tensor, address) || tensor.spec.dtype == NULL)
        return;
    read_kernel(call->tid, &kernel);
    tensor.spec.born = trace_at(call->tid, &call->entry);
    if (tensorflow_read_variable_name(variable, running[call->tid].variable_handle))
        tensor.spec.name = variable;
    else if (!is_op(&kernel, kernel.node) || !is_eager(call->tid, tensor.spec.born->python))
        tensor.spec.name = kernel.node;
    /* This op's allocator returns the contents of a file. */
    tensor_register(call->tid, &tensor.spec, is_op(&kernel, "ImmutableConst") ? TENSOR_KEEP : contents);
}

static Bool is_supported(HookCall *call) {
    (void)call;
    return !is_unknown;
}

static void after_constructor(HookCall *call) {
    if (!tensorflow_is_new_tensor(call->arguments[0], call->arguments[1], (UInt)call->arguments[2])) {
        give_up("tensorflow::Tensor has another layout");
        return;
    }
    place(call, call->arguments[0], TENSOR_FRESH);
    running[call->tid].assigned_value = 0;
}

static Bool on_compute(HookCall *call) {
    Running *now = &running[call->tid];
    if (is_unknown)
        return False;
    if (!tensorflow_learn_kernel_layout(call->arguments[1])) {
        give_up("tensorflow::OpKernel has another layout");
        return False;
    }
    call->saved[0] = now->kernel;
    call->saved[1] = now->is_nested;
    *now = (Running){.kernel = call->arguments[1], .is_nested = now->kernel != 0};
    return True;
}

static void after_compute(HookCall *call) {
    Running *now = &running[call->tid];
    if (now->assigned_value != 0)
        place(call, now->assigned_value, TENSOR_TAKEN_OVER);
    *now = (Running){.kernel = call->saved[0], .is_nested = call->saved[1] != 0};
}

/* The op's inputs are a handle and a value. */
static Bool on_input(HookCall *call) {
    const Running *now = &running[call->tid];
    TensorflowKernel kernel;
    if (now->assigned_value != 0 && now->variable_handle != 0)
        return False;
    read_kernel(call->tid, &kernel);
    return is_op(&kernel, "AssignVariableOp");
}

static void note_input(ThreadId tid, UWord index, Addr tensor) {
    if ((Int)index == 1)
        running[tid].assigned_value = tensor;
    else
        running[tid].variable_handle = tensorflow_data(tensor);
}

static void after_input(HookCall *call) {
    note_input(call->tid, call->arguments[1], call->result);
}

/* Returns an absl::StatusOr<const Tensor *>, whose status is one word. */
static void after_get_input(HookCall *call) {
    note_input(call->tid, call->arguments[1], tensorflow_pointee(call->result_address + sizeof(UWord)));
}

/* Returns a std::unique_ptr<Tensor>, which is set if the op may keep its input's buffer. The old Assign does so too. */
static void after_forward_input(HookCall *call) {
    place(call, tensorflow_pointee(call->result_address), TENSOR_TAKEN_OVER);
}

/* The old kind of variable is a node that hands out a reference to its tensor each time it runs. */
static Bool on_set_output_ref(HookCall *call) {
    TensorflowKernel kernel;
    read_kernel(call->tid, &kernel);
    Tensor *tensor = tensor_at(tensorflow_data(call->arguments[3]));
    if (tensor != NULL && (is_op(&kernel, "VariableV2") || is_op(&kernel, "Variable")))
        tensor_rename(tensor, kernel.node);
    return False;
}

/* The pool also serves scratch memory, which must not be taken for the tensor that had it before. */
static Bool on_pool_free(HookCall *call) {
    tensor_release(call->arguments[1]);
    return False;
}

static void on_object(const DebugInfo *object) {
    static const HChar library[] = "libtensorflow_framework.so";
    if (VG_(strncmp)(VG_(DebugInfo_get_soname)(object), library, sizeof library - 1) == 0 &&
        hooks_find_symbol(object, CONSTRUCTOR) == 0)
        give_up("the constructor of tensorflow::Tensor is missing or takes other arguments");
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = CONSTRUCTOR, .on_entry = is_supported, .on_return = after_constructor},
        {.symbol = CONSTRUCTOR "RKNS1_20AllocationAttributesE",
         .on_entry = is_supported,
         .on_return = after_constructor},
        {.symbol = "_ZN10tensorflow16ThreadPoolDevice7ComputeEPNS_8OpKernelEPNS_15OpKernelContextE",
         .on_entry = on_compute,
         .on_return = after_compute},
        {.symbol = "_ZNK" CONTEXT "5inputEi", .on_entry = on_input, .on_return = after_input},
        {.symbol = "_ZNK" CONTEXT "9get_inputEi",
         .on_entry = on_input,
         .on_return = after_get_input,
         .returns_in_memory = True},
        {.symbol = "_ZN" CONTEXT "13forward_inputEii*",
         .on_entry = is_supported,
         .on_return = after_forward_input,
         .returns_in_memory = True},
        {.symbol = "_ZN" CONTEXT "14set_output_refEiPN3tsl5mutexEPNS_6TensorE", .on_entry = on_set_output_ref},
        {.symbol = "_ZN3tsl12BFCAllocator13DeallocateRawEPv", .on_entry = on_pool_free},
    };
    running = VG_(calloc)("tensor.tensorflow", VG_N_THREADS, sizeof *running);
    hooks_observe_objects(on_object);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter tensorflow_adapter = {.init = init};
