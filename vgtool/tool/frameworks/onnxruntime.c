/* ONNX Runtime recycles memory in three ways: its arena, a plan that hands a dead value's buffer to a later one, and
   from the second run on one block that is laid out in advance. So a node's output becomes a fresh tensor when its
   kernel asks for it, and so does any other block when the arena gives it out.

   The library exports only its entry point. The functions to hook are found in the vtables of its classes, and in the
   table of its C API. */
#include "frameworks/adapter.h"

#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"

#include "base/buffer.h"
#include "frameworks/onnxruntime_layout.h"
#include "naming/rtti.h"
#include "hooks/hooks.h"
#include "memory/blocks.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

enum { SLOT_AFTER_DESTRUCTOR = 2, API_CREATE_TENSOR = 48, MAX_FACTORIES = 8, MOST_KERNEL_STACK_BYTES = 1 << 20 };

/* Tensor.handle of a node's output. */
static const HChar node_output;

static Bool is_unknown, has_seen_output;

/* Of OpKernelContextInternal, in the Python module and in the C library. A process may have both. */
static Addr context_vtables[2];

static Bool is_context_vtable(Addr a) {
    return a != 0 && (a == context_vtables[0] || a == context_vtables[1]);
}

static void cannot_see(const HChar *reason) {
    adapter_hidden_pool("ONNX Runtime", reason,
                        "Turn off the session options enable_cpu_mem_arena, enable_mem_pattern and enable_mem_reuse");
}

static void give_up(const HChar *reason) {
    is_unknown = True;
    cannot_see(reason);
}

/* Whether the output shares memory with an input, as that of Reshape or of an op that works in place does. */
static Bool aliases_input(const OrtNode *node, const OrtTensor *output) {
    for (UInt i = 0; i < node->first_output; i++) {
        OrtTensor input;
        SizeT bytes = onnxruntime_read_value(&input, onnxruntime_argument(node, i)) == ORT_TENSOR ? input.bytes : 1;
        if (input.spec.data < output->spec.data + output->bytes && output->spec.data < input.spec.data + bytes)
            return True;
    }
    return False;
}

/* The running kernel's context is a variable of the function that called the kernel, so it is on the thread's stack.
   What an earlier one has left there is undefined by now. Returns False if no kernel is running. */
static Bool find_running_node(OrtNode *node, const HookCall *call) {
    Addr end = VG_MIN(client_readable_end(call->entry.sp), call->entry.sp + MOST_KERNEL_STACK_BYTES);
    for (Addr a = call->entry.sp; a < end; a += sizeof(Addr)) {
        if (!is_context_vtable(cxx_read_pointer(a)) || shadow_defined_prefix(a, sizeof(Addr)) < sizeof(Addr))
            continue;
        if (!onnxruntime_read_node(node, a))
            give_up("this version's kernel context is not recognised");
        return !is_unknown;
    }
    return False;
}

/* Status CreateNodeOutputMLValueImpl(OrtValue &value, int number, const TensorShape *shape) has a different slot in
   different versions. So all of the frame's methods are hooked, and it is known by its arguments. */
static Bool on_frame_method(HookCall *call) {
    const UWord *arguments = call->arguments;
    if (is_unknown || arguments[1] == 0 || onnxruntime_frame_value(arguments[0], (UInt)arguments[2]) != arguments[1])
        return False;
    has_seen_output = True;
    return True;
}

static Bool find_output(UInt *output, const OrtNode *node, Addr value) {
    for (*output = 0; node->first_output + *output < node->most_arguments; ++*output)
        if (onnxruntime_argument(node, node->first_output + *output) == value)
            return True;
    return False;
}

static void after_create_output(HookCall *call) {
    OrtNode node;
    OrtTensor output;
    UInt number;
    HChar name[CXX_TEXT_BYTES], op_type[CXX_TEXT_BYTES], operation[CXX_TEXT_BYTES + 32];
    Addr value = call->arguments[1];
    if (!find_running_node(&node, call) || !find_output(&number, &node, value))
        return;
    OrtValueKind kind = onnxruntime_read_value(&output, value);
    if (kind == ORT_MISREAD)
        give_up("this version's tensors are not recognised");
    if (kind != ORT_TENSOR)
        return;
    /* A view of the caller's array or of a weight leaves that its name. */
    Bool is_alias = aliases_input(&node, &output);
    const Tensor *owner = tensor_at(output.spec.data);
    if (is_alias && (owner == NULL || owner->handle != (UWord)&node_output))
        return;
    output.spec.name = onnxruntime_output_name(name, &node, number) ? name : NULL;
    if (onnxruntime_op_type(op_type, &node)) {
        VG_(sprintf)(operation, "output %u of %s", number, op_type);
        output.spec.in_graph.operation = operation;
    }
    output.spec.born = trace_at(call->tid, &call->entry);
    Tensor *tensor = tensor_register(call->tid, &output.spec, is_alias ? TENSOR_TAKEN_OVER : TENSOR_FRESH);
    if (tensor != NULL)
        tensor->handle = (UWord)&node_output;
}

/* A compiler may turn a virtual call into a direct one, which passes the hook by. That shows when a second kernel takes
   memory, and the first has made no output. */
static void check_outputs_are_seen(const HookCall *call) {
    static Addr first_kernel;
    OrtNode node;
    if (has_seen_output || is_unknown || !find_running_node(&node, call))
        return;
    if (first_kernel != 0 && first_kernel != node.kernel)
        cannot_see("this build makes its nodes' outputs in an unknown way");
    first_kernel = node.kernel;
}

/* BFCArena::Alloc(size). An arena on the host cuts up heap blocks. */
static void after_arena_alloc(HookCall *call) {
    Object block;
    SizeT size = call->arguments[1];
    check_outputs_are_seen(call);
    if (size == 0 || !blocks_object_at(call->result, &block) || block.kind != OBJECT_HEAP ||
        size > block.start + block.size - call->result)
        return;
    region_add(call->tid, &(Object){OBJECT_POOL, call->result, size, .born = trace_at(call->tid, &call->entry)});
    shadow_mark_fresh(call->result, size);
}

static void hook_classes(Addr code, Addr *context) {
    static const Hook frame_method = {
        .on_entry = on_frame_method, .on_return = after_create_output, .returns_in_memory = True};
    static const Hook arena_alloc = {.on_return = after_arena_alloc};
    Addr frame = rtti_find_vtable(code, ONNXRUNTIME_FRAME_CLASS);
    Addr alloc = rtti_virtual_function(rtti_find_vtable(code, "N11onnxruntime8BFCArenaE"), SLOT_AFTER_DESTRUCTOR);
    *context = rtti_find_vtable(code, "N11onnxruntime23OpKernelContextInternalE");
    if (*context == 0 || frame == 0 || alloc == 0)
        cannot_see("this build's classes were not found");
    if (alloc != 0)
        hooks_add_at(&arena_alloc, alloc);
    for (UInt slot = SLOT_AFTER_DESTRUCTOR; frame != 0 && rtti_virtual_function(frame, slot) != 0; slot++)
        hooks_add_at(&frame_method, rtti_virtual_function(frame, slot));
}

/* For an OrtValue that the program asked for. Its allocator has said whether the memory is defined. */
static void describe_value(HookCall *call, Addr value) {
    OrtTensor tensor;
    if (is_unknown || onnxruntime_read_value(&tensor, value) != ORT_TENSOR)
        return;
    tensor.spec.born = trace_at(call->tid, &call->entry);
    tensor_register(call->tid, &tensor.spec, TENSOR_KEEP);
}

/* CreateTensorAsOrtValue(allocator, shape, rank, type, &value) returns no status for success. */
static void after_create_tensor(HookCall *call) {
    if (call->result == 0)
        describe_value(call, cxx_read_pointer(call->arguments[4]));
}

static void after_get_api(HookCall *call) {
    static const Hook hook = {.on_return = after_create_tensor};
    Addr function = rtti_virtual_function(call->result, API_CREATE_TENSOR);
    if (function != 0)
        hooks_add_at(&hook, function);
}

/* An OrtApiBase starts with GetApi(version). */
static void hook_api(Addr base) {
    static const Hook hook = {.on_return = after_get_api};
    Addr function = rtti_virtual_function(base, 0);
    if (function != 0)
        hooks_add_at(&hook, function);
}

static void after_get_api_base(HookCall *call) {
    hook_api(call->result);
}

static Bool on_register_custom_ops(HookCall *call) {
    hook_api(call->arguments[1]);
    return False;
}

/* All functions of the Python module are one C function, and its first argument tells them apart. */
static Addr factories[MAX_FACTORIES];
static UInt n_factories;

static Bool on_python_call(HookCall *call) {
    for (UInt i = 0; i < n_factories; i++)
        if (factories[i] == call->arguments[0])
            return True;
    return False;
}

/* A pybind11 instance has its C++ object after Python's two words. */
static void after_python_factory(HookCall *call) {
    describe_value(call, cxx_read_pointer(call->result + 2 * sizeof(Addr)));
}

/* Looks for OrtValue.ortvalue_from_shape_and_type and its kin as the module defines them. */
static Bool on_static_method(HookCall *call) {
    static const Hook hook = {.on_entry = on_python_call, .on_return = after_python_factory};
    struct {
        Addr references, type, definition, self;
    } function;
    HChar name[32];
    if (n_factories < MAX_FACTORIES && client_read(&function, call->arguments[0], sizeof function) &&
        client_read_string(name, sizeof name, cxx_read_pointer(function.definition)) &&
        string_starts_with(name, "ortvalue_from_shape_and_") && rtti_virtual_function(function.definition, 1) != 0) {
        factories[n_factories++] = function.self;
        hooks_add_at(&hook, rtti_virtual_function(function.definition, 1));
    }
    return False;
}

/* Vtables can be read only once the library's code runs. */
static Addr searched_entry;

static Bool on_entry_point(HookCall *call) {
    if (searched_entry != call->entry.ip)
        hook_classes(call->entry.ip, (Addr *)call->hook->data);
    searched_entry = call->entry.ip;
    return True;
}

static void on_object(const DebugInfo *object) {
    static const Hook python_entry = {.on_entry = on_entry_point, .data = &context_vtables[0]};
    static const Hook c_entry = {
        .on_entry = on_entry_point, .on_return = after_get_api_base, .data = &context_vtables[1]};
    Addr module = hooks_find_symbol(object, "PyInit_onnxruntime_pybind11_state");
    Addr entry = module != 0 ? module : hooks_find_symbol(object, "OrtGetApiBase");
    if (entry == 0)
        return;
    hooks_add_at(module != 0 ? &python_entry : &c_entry, entry);
    searched_entry = 0;
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = "RegisterCustomOps", .on_entry = on_register_custom_ops},
        {.symbol = "PyStaticMethod_New", .on_entry = on_static_method},
    };
    hooks_observe_objects(on_object);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter onnxruntime_adapter = {.init = init};
