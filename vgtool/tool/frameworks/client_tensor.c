#include "frameworks/client_tensor.h"

#include "pub_tool_libcprint.h"

#include "undefgrind.h"

#include "vgcore/client.h"

/* DLPack's DLTensor, which is the same in every version. */
typedef struct {
    Addr data;
    Int device_type, device_id;
    Int rank;
    UChar code, bits;
    UShort lanes;
    Addr shape, strides; /* strides count elements */
    ULong byte_offset;
} DlTensor;

enum { DL_CPU = 1, DL_CUDA_HOST = 3, DL_ROCM_HOST = 11, DL_CUDA_MANAGED = 13 };

/* By DLDataTypeCode. */
static const struct {
    const HChar *name;
    Bool ends_in_bits;
} dl_types[] = {
    {"int", True},
    {"uint", True},
    {"float", True},
    {"handle", True},
    {"bfloat", True},
    {"complex", True},
    {"bool", False},
    {"float8_e3m4", False},
    {"float8_e4m3", False},
    {"float8_e4m3b11fnuz", False},
    {"float8_e4m3fn", False},
    {"float8_e4m3fnuz", False},
    {"float8_e5m2", False},
    {"float8_e5m2fnuz", False},
    {"float8_e8m0fnu", False},
    {"float6_e2m3fn", False},
    {"float6_e3m2fn", False},
    {"float4_e2m1fn", False},
};

Bool client_tensor_read_text(const HChar **text, HChar room[CLIENT_TEXT_BYTES], Addr from) {
    *text = from == 0 ? NULL : room;
    return from == 0 || client_read_string(room, CLIENT_TEXT_BYTES, from);
}

static Bool read_axes(ClientTensor *tensor, UInt rank, Addr shape, Addr strides) {
    tensor->spec.rank = rank;
    tensor->spec.shape = tensor->shape;
    tensor->spec.strides = strides == 0 ? NULL : tensor->strides;
    if (rank == 0)
        return True;
    return rank <= TENSOR_MAX_RANK && client_read(tensor->shape, shape, rank * sizeof(Long)) &&
           (strides == 0 || client_read(tensor->strides, strides, rank * sizeof(Long)));
}

Bool client_tensor_read(ClientTensor *tensor, Addr from) {
    UndefgrindTensor given;
    if (!client_read(&given, from, sizeof given))
        return False;
    TensorSpec *spec = &tensor->spec;
    *spec = (TensorSpec){.data = (Addr)given.data, .element_bits = given.element_bits};
    return read_axes(tensor, given.rank, (Addr)given.shape, (Addr)given.strides) &&
           client_tensor_read_text(&spec->name, tensor->name, (Addr)given.name) &&
           client_tensor_read_text(&spec->framework, tensor->framework, (Addr)given.framework) &&
           client_tensor_read_text(&spec->dtype, tensor->dtype, (Addr)given.dtype);
}

static const HChar *print_dl_type(const DlTensor *given, HChar *text) {
    if (given->code >= sizeof dl_types / sizeof dl_types[0])
        return NULL;
    UInt used = VG_(sprintf)(text, "%s", dl_types[given->code].name);
    if (dl_types[given->code].ends_in_bits)
        used += VG_(sprintf)(text + used, "%u", (UInt)given->bits);
    if (given->lanes > 1)
        VG_(sprintf)(text + used, "x%u", (UInt)given->lanes);
    return text;
}

/* Elements smaller than a byte have strides in bytes only when they are dense. */
static Bool scale_dl_strides(ClientTensor *tensor) {
    TensorSpec *spec = &tensor->spec;
    Bool is_dense = True, fits = spec->element_bits % 8 == 0;
    ULong dense = 1;
    for (UInt i = spec->rank; i-- > 0;) {
        is_dense &= tensor->shape[i] == 1 || (ULong)tensor->strides[i] == dense;
        dense *= (ULong)tensor->shape[i];
        fits &= !__builtin_mul_overflow(tensor->strides[i], (Long)spec->element_bits / 8, &tensor->strides[i]);
    }
    if (is_dense)
        spec->strides = NULL;
    return is_dense || fits;
}

Bool client_tensor_read_dlpack(ClientTensor *tensor, Addr from, Addr name) {
    DlTensor given;
    if (!client_read(&given, from, sizeof given))
        return False;
    if (given.device_type != DL_CPU && given.device_type != DL_CUDA_HOST && given.device_type != DL_ROCM_HOST &&
        given.device_type != DL_CUDA_MANAGED)
        return False;
    tensor->spec = (TensorSpec){.data = given.data + given.byte_offset,
                                .element_bits = (UInt)given.bits * given.lanes,
                                .dtype = print_dl_type(&given, tensor->dtype)};
    return read_axes(tensor, (UInt)given.rank, given.shape, given.strides) &&
           (given.strides == 0 || scale_dl_strides(tensor)) &&
           client_tensor_read_text(&tensor->spec.name, tensor->name, name);
}
