#include "frameworks/onnxruntime_layout.h"

#include "pub_tool_libcbase.h"

#include "base/buffer.h"
#include "naming/rtti.h"
#include "vgcore/client.h"

#define NAMESPACE "N11onnxruntime"
#define ELEMENT_CLASS NAMESPACE "17PrimitiveDataTypeI"

/* How far a member is looked for, where versions or build options put it in different places. */
enum { TENSOR_WORDS = 24, NODE_WORDS = 64, NODE_NAME_WORDS = 8, VALUE_INFO_WORDS = 12 };

typedef struct {
    Addr vtable, frame, kernel, thread_pool, logger;
    UInt first_input, first_implicit_input, first_output; /* in the frame's list of all nodes' arguments */
} KernelContextHead;

typedef struct {
    Addr object, reference_counts, type;
} OrtValueFields;

/* The shape is a span, whose pointer and length come in either order. */
typedef struct {
    Addr data, allocator, allocator_counts;
    UWord shape[2];
} OrtTensorHead;

/* Node::Definitions. */
typedef struct {
    CxxVector inputs, input_counts, outputs, implicit_inputs;
} NodeDefinitions;

/* By the mangled argument of PrimitiveDataType<T>. */
static const struct {
    const HChar *mangled, *name;
    UInt bytes;
} element_types[] = {
    {"fEE", "float32", 4},
    {"dEE", "float64", 8},
    {"bEE", "bool", 1},
    {"aEE", "int8", 1},
    {"sEE", "int16", 2},
    {"iEE", "int32", 4},
    {"lEE", "int64", 8},
    {"hEE", "uint8", 1},
    {"tEE", "uint16", 2},
    {"jEE", "uint32", 4},
    {"mEE", "uint64", 8},
    {"NS_9MLFloat16EEE", "float16", 2},
    {"NS_8BFloat16EEE", "bfloat16", 2},
    {"NS_12Float8E4M3FNEEE", "float8_e4m3fn", 1},
    {"NS_14Float8E4M3FNUZEEE", "float8_e4m3fnuz", 1},
    {"NS_10Float8E5M2EEE", "float8_e5m2", 1},
    {"NS_14Float8E5M2FNUZEEE", "float8_e5m2fnuz", 1},
    {"NS_10Float8E8M0EEE", "float8_e8m0fnu", 1},
};

static Addr word_of(Addr object, UWord index) {
    return cxx_read_pointer(object + index * sizeof(Addr));
}

static Bool is_class(Addr object, const HChar *prefix) {
    HChar name[RTTI_NAME_BYTES];
    return rtti_class_name(name, object) && string_starts_with(name, prefix);
}

/* absl::InlinedVector starts with twice its length, plus 1 if a pointer follows and not the elements themselves. */
static Bool read_inlined_vector(Addr vector, SizeT element_bytes, Addr *elements, UWord *length) {
    UWord head = word_of(vector, 0);
    *length = head / 2;
    *elements = head % 2 != 0 ? word_of(vector, 1) : vector + sizeof head;
    return *length > 0 && *length < (1U << 28) && client_is_mapped(*elements, *length * element_bytes);
}

/* A frame has its vtable, a pointer to its NodeIndexInfo, and then its values. */
static Bool read_frame_values(Addr frame, Addr *values, UWord *length) {
    return is_class(frame, ONNXRUNTIME_FRAME_CLASS) &&
           read_inlined_vector(frame + 2 * sizeof(Addr), sizeof(OrtValueFields), values, length);
}

/* A NodeIndexInfo starts with the list of all nodes' arguments. */
Bool onnxruntime_read_node(OrtNode *node, Addr context) {
    KernelContextHead head;
    Addr numbers;
    UWord n_numbers;
    if (!client_read(&head, context, sizeof head) || !read_frame_values(head.frame, &node->values, &node->n_values) ||
        !read_inlined_vector(word_of(head.frame, 1), sizeof(Int), &numbers, &n_numbers))
        return False;
    node->kernel = head.kernel;
    node->n_inputs = head.first_implicit_input - head.first_input;
    node->first_output = head.first_output - head.first_input;
    node->most_arguments = n_numbers - head.first_input;
    node->value_numbers = numbers + head.first_input * sizeof(Int);
    return head.first_input <= head.first_implicit_input && head.first_implicit_input <= head.first_output &&
           head.first_output <= n_numbers;
}

Addr onnxruntime_argument(const OrtNode *node, UWord number) {
    UInt value;
    if (number >= node->most_arguments ||
        !client_read(&value, node->value_numbers + number * sizeof value, sizeof value) || value >= node->n_values)
        return 0;
    return node->values + value * sizeof(OrtValueFields);
}

Addr onnxruntime_frame_value(Addr frame, UInt number) {
    Addr values;
    UWord length;
    return read_frame_values(frame, &values, &length) && number < length ? values + number * sizeof(OrtValueFields) : 0;
}

static OrtValueKind read_element_type(TensorSpec *spec, Addr tensor) {
    HChar name[RTTI_NAME_BYTES];
    for (UInt word = sizeof(OrtTensorHead) / sizeof(Addr); word < TENSOR_WORDS; word++) {
        if (!rtti_class_name(name, word_of(tensor, word)) || !string_starts_with(name, ELEMENT_CLASS))
            continue;
        for (UInt i = 0; i < sizeof element_types / sizeof element_types[0]; i++) {
            if (VG_STREQ(name + sizeof ELEMENT_CLASS - 1, element_types[i].mangled)) {
                spec->dtype = element_types[i].name;
                spec->element_bits = 8 * element_types[i].bytes;
                return ORT_TENSOR;
            }
        }
        return ORT_OTHER;
    }
    return ORT_MISREAD;
}

static OrtValueKind read_shape(OrtTensor *tensor, const OrtTensorHead *head) {
    UWord rank = VG_MIN(head->shape[0], head->shape[1]), lengths = VG_MAX(head->shape[0], head->shape[1]);
    if (rank > TENSOR_MAX_RANK)
        return client_is_mapped(lengths, rank * sizeof(Long)) ? ORT_OTHER : ORT_MISREAD;
    if (rank > 0 && !client_read(tensor->shape, lengths, rank * sizeof(Long)))
        return ORT_MISREAD;
    tensor->spec.rank = (UInt)rank;
    tensor->spec.shape = tensor->shape;
    tensor->bytes = tensor->spec.element_bits / 8;
    for (UInt axis = 0; axis < rank; axis++)
        if (tensor->shape[axis] < 0 || __builtin_mul_overflow(tensor->bytes, tensor->shape[axis], &tensor->bytes))
            return ORT_MISREAD;
    return tensor->bytes > 0 && client_is_readable(head->data, 1) ? ORT_TENSOR : ORT_OTHER;
}

OrtValueKind onnxruntime_read_value(OrtTensor *tensor, Addr value) {
    OrtValueFields fields;
    OrtTensorHead head;
    tensor->spec = (TensorSpec){.framework = "ONNX Runtime"};
    if (!client_read(&fields, value, sizeof fields) || fields.object == 0)
        return ORT_OTHER;
    if (!is_class(fields.type, NAMESPACE "14TensorTypeBaseE") && !is_class(fields.type, NAMESPACE "10TensorTypeI"))
        return is_class(fields.type, NAMESPACE) ? ORT_OTHER : ORT_MISREAD;
    if (!client_read(&head, fields.object, sizeof head))
        return ORT_MISREAD;
    tensor->spec.data = head.data;
    OrtValueKind kind = read_element_type(&tensor->spec, fields.object);
    return kind == ORT_TENSOR ? read_shape(tensor, &head) : kind;
}

static Bool has_length(const CxxVector *vector, UWord length) {
    return vector->begin <= vector->end && vector->end <= vector->capacity_end &&
           vector->end - vector->begin == length * sizeof(Addr);
}

/* The graph's Node, or 0. The kernel's OpKernelInfo has two ways to it. */
static Addr find_graph_node(const OrtNode *node) {
    Addr kernel_info = word_of(node->kernel, 1), graph_node = word_of(kernel_info, 1);
    return graph_node == word_of(word_of(kernel_info, 0), 0) ? graph_node : 0;
}

/* A Node's first strings are its name, its op's type and its op's domain. Only the type is never empty. */
Bool onnxruntime_op_type(HChar type[CXX_TEXT_BYTES], const OrtNode *node) {
    Addr graph_node = find_graph_node(node);
    for (UInt word = 0; word < NODE_NAME_WORDS && graph_node != 0; word++) {
        Addr name = graph_node + word * sizeof(Addr);
        if (cxx_is_string(name))
            return cxx_is_string(name + 2 * CXX_STRING_BYTES) && cxx_read_string(type, name + CXX_STRING_BYTES);
    }
    return False;
}

/* The ValueInfoProto of an output, or 0. It follows one pointer in the output's NodeArg. */
static Addr find_output_definition(const OrtNode *node, UInt output) {
    Addr graph_node = find_graph_node(node);
    for (UInt word = 0; word < NODE_WORDS && graph_node != 0; word++) {
        NodeDefinitions lists;
        if (client_read(&lists, graph_node + word * sizeof(Addr), sizeof lists) &&
            has_length(&lists.inputs, node->n_inputs) &&
            has_length(&lists.implicit_inputs, node->first_output - node->n_inputs) &&
            lists.outputs.begin + output * sizeof(Addr) < lists.outputs.end &&
            is_class(word_of(lists.outputs.begin, output) + sizeof(Addr), "N4onnx14ValueInfoProtoE"))
            return word_of(lists.outputs.begin, output) + sizeof(Addr);
    }
    return 0;
}

/* The name is the message's first string. Protobuf keeps two flags in the low bits of the pointer to it. */
Bool onnxruntime_output_name(HChar name[CXX_TEXT_BYTES], const OrtNode *node, UInt output) {
    Addr definition = find_output_definition(node, output);
    for (UInt word = 1; word < VALUE_INFO_WORDS && definition != 0; word++)
        if (cxx_read_string(name, word_of(definition, word) & ~(Addr)3))
            return True;
    return False;
}
