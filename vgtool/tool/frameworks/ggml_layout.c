#include "frameworks/ggml_layout.h"

#include "vgcore/client.h"

/* By ggml_type, whose numbers GGUF files depend on. */
static const HChar *const type_names[] = {
    [0] = "float32", [1] = "float16", [2] = "q4_0",     [3] = "q4_1",    [6] = "q5_0",      [7] = "q5_1",
    [8] = "q8_0",    [9] = "q8_1",    [10] = "q2_K",    [11] = "q3_K",   [12] = "q4_K",     [13] = "q5_K",
    [14] = "q6_K",   [15] = "q8_K",   [16] = "iq2_xxs", [17] = "iq2_xs", [18] = "iq3_xxs",  [19] = "iq1_s",
    [20] = "iq4_nl", [21] = "iq3_s",  [22] = "iq2_s",   [23] = "iq4_xs", [24] = "int8",     [25] = "int16",
    [26] = "int32",  [27] = "int64",  [28] = "float64", [29] = "iq1_m",  [30] = "bfloat16", [34] = "tq1_0",
    [35] = "tq2_0",  [39] = "mxfp4",  [40] = "nvfp4",   [41] = "q1_0",
};

Bool ggml_read(GgmlTensor *tensor, Addr from) {
    if (!client_read(tensor, from, sizeof *tensor))
        return False;
    tensor->name[sizeof tensor->name - 1] = '\0';
    return True;
}

Bool ggml_is_new(const GgmlTensor *tensor, Addr address, UInt type) {
    for (UInt axis = 2; axis < GGML_MAX_RANK; axis++)
        if ((ULong)tensor->strides[axis] != (ULong)tensor->strides[axis - 1] * (ULong)tensor->lengths[axis - 1])
            return False;
    return tensor->type == type && tensor->strides[0] > 0 && tensor->op == GGML_OP_NONE && tensor->viewed == 0 &&
           tensor->view_offset == 0 && (tensor->data == 0 || tensor->data == address + sizeof *tensor) &&
           tensor->name[0] == '\0';
}

UInt ggml_rank(const GgmlTensor *tensor) {
    UInt rank = GGML_MAX_RANK;
    while (rank > 1 && tensor->lengths[rank - 1] == 1)
        rank--;
    return rank;
}

/* The first stride is the size of one block of a quantised type, and the second that of a row. */
Tensor *ggml_create(ThreadId tid, const GgmlTensor *tensor, UInt rank, const Trace *born) {
    Long shape[GGML_MAX_RANK], strides[GGML_MAX_RANK];
    if (tensor->strides[0] <= 0 || tensor->strides[1] < tensor->strides[0])
        return NULL;
    for (UInt axis = 0; axis < rank; axis++) {
        shape[axis] = tensor->lengths[rank - 1 - axis];
        strides[axis] = tensor->strides[rank - 1 - axis];
    }
    Long block_length = tensor->lengths[0] / (tensor->strides[1] / tensor->strides[0]);
    Bool has_name = tensor->type < sizeof type_names / sizeof type_names[0];
    TensorSpec spec = {.framework = "ggml",
                       .dtype = has_name ? type_names[tensor->type] : NULL,
                       .name = tensor->name,
                       .data = tensor->data,
                       .element_bits = 8 * (UInt)tensor->strides[0],
                       .block_length = block_length > 1 ? (UInt)block_length : 0,
                       .rank = rank,
                       .shape = shape,
                       .strides = strides,
                       .born = born};
    return tensor_create(tid, &spec);
}
