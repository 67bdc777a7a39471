/* Reads a struct ggml_tensor in the client's memory. */
#ifndef UNDEFGRIND_FRAMEWORKS_GGML_LAYOUT_H
#define UNDEFGRIND_FRAMEWORKS_GGML_LAYOUT_H

#include "tensor/registry.h"

enum { GGML_MAX_RANK = 4, GGML_MAX_SOURCES = 10, GGML_OP_NONE = 0, GGML_FLAG_INPUT = 1 };

typedef struct {
    UInt type;
    Addr buffer;
    Long lengths[GGML_MAX_RANK], strides[GGML_MAX_RANK]; /* innermost axis first */
    Int op, op_parameters[16], flags;
    Addr sources[GGML_MAX_SOURCES];
    Addr viewed;
    SizeT view_offset;
    Addr data;
    HChar name[64];
    Addr extra;
    UWord padding;
} GgmlTensor;

/* Terminates the name. */
Bool ggml_read(GgmlTensor *tensor, Addr from);

/* Whether it is what ggml_new_tensor makes at `address` for this type. */
Bool ggml_is_new(const GgmlTensor *tensor, Addr address, UInt type);

/* The rank without outer axes of length 1, as ggml_n_dims gives it. */
UInt ggml_rank(const GgmlTensor *tensor);

/* As tensor_create, with the outermost axis first. */
Tensor *ggml_create(ThreadId tid, const GgmlTensor *tensor, UInt rank, const Trace *born);

#endif
