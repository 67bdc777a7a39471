#include "frameworks/tensorflow_layout.h"

#include "pub_tool_libcbase.h"

#include "vgcore/client.h"

enum { SHAPE_16_BITS, SHAPE_32_BITS, SHAPE_OUT_OF_LINE };
enum { MAX_KERNEL_BYTES = 1024, HANDLE_NAME_OFFSET = 64 };

/* tensorflow::Tensor */
typedef struct __attribute__((packed)) {
    union __attribute__((packed)) {
        UShort short_lengths[6];
        UInt int_lengths[3];
        Addr length_vector;
    };
    UChar unused, type, rank, shape_form;
    Long elements;
    Addr buffer;
} RawTensor;

/* The TensorBuffer of a tensor that an allocator served. Others end after `data`. */
typedef struct {
    Addr vtable;
    Long references;
    Addr data, allocator;
    Long elements;
} RawBuffer;

/* By tensorflow::DataType, whose numbers saved models depend on. Strings, resources and variants are C++ objects. */
static const struct {
    const HChar *name;
    UInt bytes;
} types[] = {
    [1] = {"float32", 4},
    [2] = {"float64", 8},
    [3] = {"int32", 4},
    [4] = {"uint8", 1},
    [5] = {"int16", 2},
    [6] = {"int8", 1},
    [8] = {"complex64", 8},
    [9] = {"int64", 8},
    [10] = {"bool", 1},
    [11] = {"qint8", 1},
    [12] = {"quint8", 1},
    [13] = {"qint32", 4},
    [14] = {"bfloat16", 2},
    [15] = {"qint16", 2},
    [16] = {"quint16", 2},
    [17] = {"uint16", 2},
    [18] = {"complex128", 16},
    [19] = {"float16", 2},
    [22] = {"uint32", 4},
    [23] = {"uint64", 8},
    [24] = {"float8_e5m2", 1},
    [25] = {"float8_e4m3fn", 1},
    [26] = {"float8_e4m3fnuz", 1},
    [27] = {"float8_e4m3b11fnuz", 1},
    [28] = {"float8_e5m2fnuz", 1},
    [29] = {"int4", 1},
    [30] = {"uint4", 1},
};

static SizeT kernel_names_offset;

Addr tensorflow_pointee(Addr from) {
    Addr pointer;
    return client_read(&pointer, from, sizeof pointer) ? pointer : 0;
}

Addr tensorflow_data(Addr tensor) {
    Addr buffer = tensorflow_pointee(tensor + offsetof(RawTensor, buffer));
    return tensorflow_pointee(buffer + offsetof(RawBuffer, data));
}

/* An absl::InlinedVector starts with twice its size, plus 1 if the elements are behind a pointer. */
static Bool read_length_vector(Long *shape, UInt rank, Addr vector) {
    UWord head = tensorflow_pointee(vector);
    Addr elements = head % 2 != 0 ? tensorflow_pointee(vector + sizeof head) : vector + sizeof head;
    return head / 2 == rank && (rank == 0 || client_read(shape, elements, rank * sizeof *shape));
}

static Bool read_shape(Long shape[TENSOR_MAX_RANK], const RawTensor *raw) {
    if (raw->shape_form == SHAPE_16_BITS && raw->rank <= 6) {
        for (UInt axis = 0; axis < raw->rank; axis++)
            shape[axis] = raw->short_lengths[axis];
    } else if (raw->shape_form == SHAPE_32_BITS && raw->rank <= 3) {
        for (UInt axis = 0; axis < raw->rank; axis++)
            shape[axis] = raw->int_lengths[axis];
    } else if (raw->shape_form != SHAPE_OUT_OF_LINE || raw->rank > TENSOR_MAX_RANK ||
               !read_length_vector(shape, raw->rank, raw->length_vector)) {
        return False;
    }
    ULong elements = 1;
    for (UInt axis = 0; axis < raw->rank; axis++)
        elements *= (ULong)shape[axis];
    return elements == (ULong)raw->elements;
}

Bool tensorflow_is_new_tensor(Addr tensor, Addr allocator, UInt type) {
    RawTensor raw;
    RawBuffer buffer;
    if (!client_read(&raw, tensor, sizeof raw) || raw.type != type)
        return False;
    return raw.buffer == 0 || (client_read(&buffer, raw.buffer, sizeof buffer) && buffer.allocator == allocator &&
                               buffer.elements == raw.elements);
}

Bool tensorflow_read_tensor(TensorflowTensor *tensor, Addr from) {
    RawTensor raw;
    if (!client_read(&raw, from, sizeof raw) || raw.type >= sizeof types / sizeof types[0])
        return False;
    tensor->spec = (TensorSpec){.framework = "TensorFlow",
                                .dtype = types[raw.type].name,
                                .data = tensorflow_data(from),
                                .element_bits = 8 * types[raw.type].bytes,
                                .rank = raw.rank,
                                .shape = tensor->shape};
    return read_shape(tensor->shape, &raw);
}

static Bool read_names(TensorflowKernel *kernel, Addr from) {
    CxxStringView names[2];
    return client_read(names, from, sizeof names) && cxx_read_view(kernel->node, names[0]) &&
           cxx_read_view(kernel->op, names[1]);
}

/* They are its only string views, and follow containers whose sizes depend on the build. */
Bool tensorflow_learn_kernel_layout(Addr kernel) {
    TensorflowKernel names;
    for (SizeT offset = sizeof(Addr); kernel_names_offset == 0 && offset < MAX_KERNEL_BYTES; offset += sizeof(Addr))
        if (read_names(&names, kernel + offset))
            kernel_names_offset = offset;
    return kernel_names_offset != 0;
}

Bool tensorflow_read_kernel(TensorflowKernel *kernel, Addr from) {
    return read_names(kernel, from + kernel_names_offset);
}

/* An eager variable's handle is called "weights/7", where 7 counts the resources. */
Bool tensorflow_read_variable_name(HChar name[CXX_TEXT_BYTES], Addr handle) {
    if (handle == 0 || !cxx_read_string(name, handle + HANDLE_NAME_OFFSET))
        return False;
    HChar *slash = VG_(strrchr)(name, '/');
    if (slash != NULL && slash[1 + VG_(strspn)(slash + 1, "0123456789")] == '\0')
        *slash = '\0';
    return True;
}
