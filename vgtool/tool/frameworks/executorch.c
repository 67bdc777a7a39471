/* ExecuTorch's memory plan gives many tensors one address, in buffers that usually start as zeros. So a tensor gets its
   memory when the instruction that makes it starts. Which arguments those are is read from the program itself. */
#include "frameworks/adapter.h"

#include "pub_tool_libcbase.h"

#include "frameworks/executorch_layout.h"
#include "frameworks/flatbuffer.h"
#include "hooks/hooks.h"
#include "shadow/shadow.h"
#include "vgcore/client.h"

#define METHOD "_ZN10executorch7runtime6Method"
#define EXECUTE_INSTRUCTION METHOD "19execute_instructionEv"

/* Of an instruction with more tensors, the outputs keep their definedness. */
enum { MAX_OPERANDS = 512 };

typedef struct {
    UInt value;
    Addr data;
    SizeT capacity;
    Bool is_planned;
    Bool is_result; /* the last argument of a kernel, or in it */
} Operand;

typedef struct {
    HookCall *call;
    ExecutorchMethod method;
    Addr op;
    UInt n_operands;
    Bool has_more;
    Operand operands[MAX_OPERANDS];
} PlanInstruction;

static Bool is_unknown;

static void give_up(const HChar *reason) {
    is_unknown = True;
    adapter_unknown_version("ExecuTorch", reason);
}

static Bool read_method(PlanInstruction *instruction, HookCall *call) {
    instruction->call = call;
    if (!is_unknown && !executorch_read_method(&instruction->method, call->arguments[0]))
        give_up("runtime::Method has another layout");
    return !is_unknown;
}

static ValueKind read_value(ExecutorchTensor *tensor, const PlanInstruction *instruction, UInt value) {
    ValueKind kind = executorch_read_value(tensor, &instruction->method, value);
    if (kind == VALUE_MISREAD)
        give_up("its values or tensors have another layout");
    return is_unknown ? VALUE_OTHER : kind;
}

static void add_operand(PlanInstruction *instruction, UInt value, Bool is_result) {
    ExecutorchTensor tensor;
    ValueKind kind = read_value(&tensor, instruction, value);
    if (kind == VALUE_OTHER)
        return;
    instruction->has_more = instruction->n_operands == MAX_OPERANDS;
    if (!instruction->has_more)
        instruction->operands[instruction->n_operands++] =
            (Operand){value, tensor.spec.data, tensor.capacity, kind == VALUE_PLANNED_TENSOR, is_result};
}

static void read_operands(PlanInstruction *instruction, Addr arguments) {
    UInt count = flatbuffer_length(arguments);
    instruction->n_operands = 0;
    instruction->has_more = False;
    for (UInt i = 0; i < count && !instruction->has_more; i++) {
        UInt value = flatbuffer_number_at(arguments, i);
        Addr list = executorch_list(&instruction->method, value);
        Bool is_result = instruction->op != 0 && i + 1 == count;
        add_operand(instruction, value, is_result);
        for (UInt item = 0; item < flatbuffer_length(list) && !instruction->has_more; item++)
            add_operand(instruction, flatbuffer_number_at(list, item), is_result);
    }
}

static Bool overlap(const Operand *a, const Operand *b) {
    return a->data < b->data + b->capacity && b->data < a->data + a->capacity;
}

/* Whether the memory also belongs to another value, as that of a view or of an in-place op's result does. */
static Bool is_alias(const PlanInstruction *instruction, const Operand *operand) {
    for (UInt i = 0; i < instruction->n_operands; i++)
        if (instruction->operands[i].value != operand->value && overlap(&instruction->operands[i], operand))
            return True;
    return False;
}

/* A kernel's result repeats its `out` argument. That of an in-place op may repeat its first, which it reads too. */
static Bool is_output(const PlanInstruction *instruction, const Operand *operand, UInt first_argument) {
    UInt repeats = 0;
    if (!operand->is_result || operand->value == first_argument)
        return False;
    for (UInt i = 0; i < instruction->n_operands; i++)
        repeats += !instruction->operands[i].is_result && instruction->operands[i].value == operand->value;
    return repeats == 1 && !instruction->has_more && !is_alias(instruction, operand);
}

static void place(ThreadId tid, const ExecutorchTensor *tensor) {
    Tensor *placed = tensor_register(tid, &tensor->spec, TENSOR_KEEP);
    if (placed != NULL)
        placed->handle = tensor->implementation;
}

static UInt count_results(const PlanInstruction *instruction) {
    UInt count = 0;
    for (UInt i = 0; i < instruction->n_operands; i++)
        count += instruction->operands[i].is_result;
    return count;
}

static void place_value(const PlanInstruction *instruction, UInt value, Addr op, Bool is_fresh) {
    ExecutorchTensor tensor;
    HChar name[EXECUTORCH_NAME_BYTES];
    if (read_value(&tensor, instruction, value) == VALUE_OTHER)
        return;
    Bool has_own_name = executorch_name(name, &instruction->method, value, op);
    if (op != 0)
        tensor.spec.in_graph = executorch_next_source(&instruction->method);
    /* The target of a line with several results is a tuple. */
    if (has_own_name || count_results(instruction) != 1)
        tensor.spec.in_graph.finished = NULL;
    tensor.spec.name = name;
    tensor.spec.born = trace_at(instruction->call->tid, &instruction->call->entry);
    place(instruction->call->tid, &tensor);
    /* A kernel sets a dynamic shape only when it runs. */
    if (is_fresh && client_is_mapped(tensor.spec.data, tensor.capacity))
        shadow_mark_fresh(tensor.spec.data, tensor.capacity);
}

/* For mutable buffers, inputs that were written directly, and a delegate's outputs, which the program does not tell
   from its inputs. They keep their definedness. */
static void claim(const PlanInstruction *instruction, const Operand *operand) {
    ExecutorchTensor tensor;
    Tensor *owner = tensor_at(operand->data);
    if (read_value(&tensor, instruction, operand->value) == VALUE_OTHER ||
        (owner != NULL && owner->handle == tensor.implementation))
        return;
    if (owner != NULL && is_alias(instruction, operand))
        owner->handle = tensor.implementation;
    else
        place_value(instruction, operand->value, 0, False);
}

static Bool on_instruction(HookCall *call) {
    static PlanInstruction instruction;
    if (!read_method(&instruction, call))
        return False;
    Addr arguments = executorch_next_arguments(&instruction.method, &instruction.op);
    read_operands(&instruction, arguments);
    for (UInt i = 0; i < instruction.n_operands; i++) {
        const Operand *operand = &instruction.operands[i];
        if (is_output(&instruction, operand, flatbuffer_number_at(arguments, 0)))
            place_value(&instruction, operand->value, instruction.op, True);
        else if (operand->is_planned)
            claim(&instruction, operand);
    }
    return False;
}

/* set_input(value, index) copies into planned memory. */
static Bool on_set_input(HookCall *call) {
    static PlanInstruction instruction;
    ExecutorchTensor tensor;
    if (!read_method(&instruction, call))
        return False;
    UInt value = executorch_input(&instruction.method, call->arguments[2]);
    if (read_value(&tensor, &instruction, value) == VALUE_PLANNED_TENSOR)
        place_value(&instruction, value, 0, False);
    return False;
}

static void after_resize(HookCall *call) {
    ExecutorchTensor tensor;
    if (is_unknown || !executorch_read_tensor(&tensor, call->arguments[0]))
        return;
    const Tensor *old = tensor_at(tensor.spec.data);
    if (old == NULL || old->handle != tensor.implementation || old->rank != tensor.spec.rank)
        return;
    Bool has_changed = False;
    for (UInt axis = 0; axis < old->rank; axis++)
        has_changed |= old->axes[axis].length != tensor.shape[axis];
    tensor.spec.name = old->given_name;
    tensor.spec.born = old->born;
    tensor.spec.in_graph = old->in_graph;
    if (has_changed)
        place(call->tid, &tensor);
}

static void on_object(const DebugInfo *object) {
    const HChar *path = VG_(DebugInfo_get_filename)(object);
    Bool is_runtime = VG_(strstr)(path, "/libexecutorch.so") != NULL || VG_(strstr)(path, "/_portable_lib.") != NULL;
    if (is_runtime && hooks_find_symbol(object, EXECUTE_INSTRUCTION) == 0)
        adapter_unknown_version("ExecuTorch", "it has no symbol for Method::execute_instruction");
}

static void init(void) {
    static const Hook hooks[] = {
        {.symbol = EXECUTE_INSTRUCTION, .on_entry = on_instruction},
        {.symbol = METHOD "9set_inputERKNS0_6EValueEm", .on_entry = on_set_input},
        {.symbol = "_ZN10executorch7runtime7etensor10TensorImpl26internal_resize_contiguousEN*EE",
         .on_return = after_resize},
    };
    hooks_observe_objects(on_object);
    for (UInt i = 0; i < sizeof hooks / sizeof hooks[0]; i++)
        hooks_add(&hooks[i]);
}

const Adapter executorch_adapter = {.init = init};
