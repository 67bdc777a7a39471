#include "frameworks/executorch_layout.h"

#include "pub_tool_libcprint.h"

#include "frameworks/flatbuffer.h"
#include "frameworks/torch_types.h"
#include "trace/python_stack.h"
#include "vgcore/client.h"

/* Fields and union members of schema/program.fbs, which .pte files depend on. */
enum { PLAN_NAME = 0, PLAN_VALUES = 2, PLAN_INPUTS, PLAN_OUTPUTS, PLAN_CHAINS, PLAN_OPERATORS };
enum { UNION_KIND, UNION_MEMBER };
enum { KIND_TENSOR = 5, KIND_TENSOR_LIST = 10, KIND_OPTIONAL_TENSOR_LIST };
enum { KIND_KERNEL_CALL = 1, KIND_DELEGATE_CALL };
enum { CHAIN_INSTRUCTIONS = 2, CHAIN_STACKS, CALL_TARGET = 0, CALL_ARGUMENTS = 1, LIST_ITEMS = 0 };
enum { TENSOR_TYPE = 0, TENSOR_SIZES = 2, TENSOR_ALLOCATION = 6, TENSOR_EXTRA = 9, EXTRA_NAME = 1, EXTRA_DEVICE = 3 };
enum { OPERATOR_NAME, OPERATOR_OVERLOAD };
enum { FRAME_FILE, FRAME_LINE, FRAME_FUNCTION, FRAME_TEXT };

enum { RUNTIME_TAG_TENSOR = 1, PART_BYTES = 64, FRAME_TEXT_BYTES = 1024, MAX_FRAMES = 32 };

/* An EValue starts with its payload and ends in a word with its tag. The payload has shrunk since version 1.0. */
static const SizeT value_sizes[] = {16, 32};
static SizeT value_bytes;

typedef struct {
    Addr sizes, dimension_order, strides, data;
    UWord rank, elements, max_elements;
    UChar type;
} TensorImpl;

static Addr value_table(const ExecutorchMethod *method, UInt value, UInt *kind) {
    Addr table = flatbuffer_table_at(flatbuffer_child(method->plan, PLAN_VALUES), value);
    *kind = flatbuffer_number(table, UNION_KIND, 1);
    return flatbuffer_child(table, UNION_MEMBER);
}

/* The TensorImpl of a value, or 0 if it holds something else. */
static Addr implementation_of(const ExecutorchMethod *method, UInt value, SizeT size) {
    Addr start = method->values + value * size, implementation;
    UInt tag;
    Bool is_read = client_read(&implementation, start, sizeof implementation) &&
                   client_read(&tag, start + size - sizeof(UWord), sizeof tag);
    return is_read && tag == RUNTIME_TAG_TENSOR ? implementation : 0;
}

/* Whether, with values of this size, the runtime has tensors just where the plan has them. */
static Bool values_fit(const ExecutorchMethod *method, SizeT size, UInt *n_tensors) {
    *n_tensors = 0;
    for (UInt value = 0; value < method->n_values; value++) {
        UInt kind;
        value_table(method, value, &kind);
        if ((kind == KIND_TENSOR) != (client_readable_end(implementation_of(method, value, size)) != 0))
            return False;
        *n_tensors += kind == KIND_TENSOR;
    }
    return True;
}

/* A method with no tensor tells nothing, and needs no size. */
static Bool learn_value_size(const ExecutorchMethod *method) {
    for (UInt i = 0, n_tensors; i < sizeof value_sizes / sizeof value_sizes[0]; i++) {
        if (values_fit(method, value_sizes[i], &n_tensors)) {
            value_bytes = n_tensors > 0 ? value_sizes[i] : 0;
            return True;
        }
    }
    return False;
}

Bool executorch_read_method(ExecutorchMethod *method, Addr from) {
    if (!client_read(method, from, sizeof *method))
        return False;
    Addr values = flatbuffer_child(method->plan, PLAN_VALUES);
    return values != 0 && flatbuffer_length(values) == method->n_values &&
           (value_bytes != 0 || learn_value_size(method));
}

/* An instruction's entry in one of the running chain's vectors. */
static Addr chain_entry(const ExecutorchMethod *method, UInt field, UWord instruction) {
    Addr chain = flatbuffer_table_at(flatbuffer_child(method->plan, PLAN_CHAINS), method->chain);
    return flatbuffer_table_at(flatbuffer_child(chain, field), instruction);
}

Addr executorch_next_arguments(const ExecutorchMethod *method, Addr *op) {
    Addr instruction = chain_entry(method, CHAIN_INSTRUCTIONS, method->instruction);
    Addr call = flatbuffer_child(instruction, UNION_MEMBER);
    UInt kind = flatbuffer_number(instruction, UNION_KIND, 1);
    Addr operators = kind == KIND_KERNEL_CALL ? flatbuffer_child(method->plan, PLAN_OPERATORS) : 0;
    *op = flatbuffer_table_at(operators, flatbuffer_number(call, CALL_TARGET, sizeof(UInt)));
    return kind == KIND_KERNEL_CALL || kind == KIND_DELEGATE_CALL ? flatbuffer_child(call, CALL_ARGUMENTS) : 0;
}

Addr executorch_list(const ExecutorchMethod *method, UInt value) {
    UInt kind;
    Addr list = value_table(method, value, &kind);
    return kind == KIND_TENSOR_LIST || kind == KIND_OPTIONAL_TENSOR_LIST ? flatbuffer_child(list, LIST_ITEMS) : 0;
}

UInt executorch_input(const ExecutorchMethod *method, UWord index) {
    Addr inputs = flatbuffer_child(method->plan, PLAN_INPUTS);
    return index < flatbuffer_length(inputs) ? flatbuffer_number_at(inputs, index) : ~0U;
}

Bool executorch_read_tensor(ExecutorchTensor *tensor, Addr implementation) {
    TensorImpl raw;
    Int sizes[TENSOR_MAX_RANK], strides[TENSOR_MAX_RANK];
    if (!client_read(&raw, implementation, sizeof raw) || raw.rank > TENSOR_MAX_RANK)
        return False;
    const TorchType *type = torch_type(raw.type);
    SizeT bytes = raw.rank * sizeof(Int);
    if (type == NULL ||
        (raw.rank > 0 && !(client_read(sizes, raw.sizes, bytes) && client_read(strides, raw.strides, bytes))))
        return False;
    UWord elements = 1;
    for (UInt axis = 0; axis < raw.rank; axis++) {
        tensor->shape[axis] = sizes[axis];
        tensor->strides[axis] = (Long)strides[axis] * type->bytes;
        elements *= (UWord)sizes[axis];
    }
    tensor->implementation = implementation;
    tensor->capacity = raw.max_elements * type->bytes;
    tensor->spec = (TensorSpec){.framework = "ExecuTorch",
                                .dtype = type->name,
                                .data = raw.data,
                                .element_bits = 8 * type->bytes,
                                .rank = (UInt)raw.rank,
                                .shape = tensor->shape,
                                .strides = tensor->strides};
    return elements == raw.elements && elements <= raw.max_elements;
}

ValueKind executorch_read_value(ExecutorchTensor *tensor, const ExecutorchMethod *method, UInt value) {
    UInt kind;
    Addr table = value_table(method, value, &kind);
    if (kind != KIND_TENSOR || torch_type(flatbuffer_number(table, TENSOR_TYPE, 1)) == NULL ||
        flatbuffer_length(flatbuffer_child(table, TENSOR_SIZES)) > TENSOR_MAX_RANK ||
        flatbuffer_number(flatbuffer_child(table, TENSOR_EXTRA), EXTRA_DEVICE, 1) != 0)
        return VALUE_OTHER;
    if (!executorch_read_tensor(tensor, implementation_of(method, value, value_bytes)) ||
        tensor->spec.dtype != torch_type(flatbuffer_number(table, TENSOR_TYPE, 1))->name)
        return VALUE_MISREAD;
    if (tensor->spec.data == 0 || tensor->capacity == 0)
        return VALUE_OTHER;
    return flatbuffer_child(table, TENSOR_ALLOCATION) != 0 ? VALUE_PLANNED_TENSOR : VALUE_TENSOR;
}

static Bool find_number(Addr vector, UInt number, UInt *index) {
    for (*index = 0; *index < flatbuffer_length(vector); ++*index)
        if (flatbuffer_number_at(vector, *index) == number)
            return True;
    return False;
}

Bool executorch_name(HChar name[EXECUTORCH_NAME_BYTES], const ExecutorchMethod *method, UInt value, Addr op) {
    UInt kind, number;
    HChar method_name[PART_BYTES], op_name[PART_BYTES], overload[PART_BYTES];
    Addr extra = flatbuffer_child(value_table(method, value, &kind), TENSOR_EXTRA);
    flatbuffer_text(name, EXECUTORCH_NAME_BYTES, extra, EXTRA_NAME);
    if (name[0] != '\0')
        return True;
    const HChar *role = "value";
    if (find_number(flatbuffer_child(method->plan, PLAN_INPUTS), value, &number))
        role = "input";
    else if (find_number(flatbuffer_child(method->plan, PLAN_OUTPUTS), value, &number))
        role = "output";
    else
        number = value;
    flatbuffer_text(method_name, sizeof method_name, method->plan, PLAN_NAME);
    flatbuffer_text(op_name, sizeof op_name, op, OPERATOR_NAME);
    flatbuffer_text(overload, sizeof overload, op, OPERATOR_OVERLOAD);
    UInt length = VG_(sprintf)(name, "%s.%s%u", method_name, role, number);
    if (op != 0)
        VG_(sprintf)(name + length, " of %s.%s", op_name, overload);
    return False;
}

static PythonSite *read_frame(Addr frame) {
    HChar file[FRAME_TEXT_BYTES], function[FRAME_TEXT_BYTES], text[FRAME_TEXT_BYTES];
    flatbuffer_text(file, sizeof file, frame, FRAME_FILE);
    flatbuffer_text(function, sizeof function, frame, FRAME_FUNCTION);
    flatbuffer_text(text, sizeof text, frame, FRAME_TEXT);
    return python_recorded_site(file, function, flatbuffer_number(frame, FRAME_LINE, sizeof(UInt)), text);
}

/* Returns their number. The plan has the outermost frame first, and `sites` gets it last. */
static UInt read_frames(PythonSite *sites[MAX_FRAMES], const ExecutorchMethod *method, UWord instruction) {
    Addr frames = flatbuffer_child(chain_entry(method, CHAIN_STACKS, instruction), LIST_ITEMS);
    UInt length = flatbuffer_length(frames), depth = VG_MIN(length, MAX_FRAMES);
    for (UInt i = 0; i < depth; i++)
        sites[i] = read_frame(flatbuffer_table_at(frames, length - 1 - i));
    return depth;
}

/* A line may become many instructions. It has finished unless the next one comes from the same call of it. */
GraphValue executorch_next_source(const ExecutorchMethod *method) {
    PythonSite *sites[MAX_FRAMES], *following[MAX_FRAMES];
    UInt depth = read_frames(sites, method, method->instruction), n_finished = depth;
    UInt following_depth = read_frames(following, method, method->instruction + 1);
    while (n_finished > 0 && following_depth > 0 && sites[n_finished - 1] == following[--following_depth])
        n_finished--;
    return (GraphValue){.source = python_stack(sites, depth),
                        .finished = python_stack(sites, depth < MAX_FRAMES ? n_finished : 0)};
}
