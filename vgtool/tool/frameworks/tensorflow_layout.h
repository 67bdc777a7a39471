/* Reads TensorFlow's objects in the client's memory. Each function checks what it reads, and accepts any address. */
#ifndef UNDEFGRIND_FRAMEWORKS_TENSORFLOW_LAYOUT_H
#define UNDEFGRIND_FRAMEWORKS_TENSORFLOW_LAYOUT_H

#include "frameworks/cxx.h"
#include "tensor/registry.h"

typedef struct {
    TensorSpec spec; /* its dtype is NULL unless the elements are plain numbers */
    Long shape[TENSOR_MAX_RANK];
} TensorflowTensor;

typedef struct {
    HChar node[CXX_TEXT_BYTES], op[CXX_TEXT_BYTES];
} TensorflowKernel;

/* Whether a tensorflow::Tensor, as it is read here, agrees with the arguments that it was just constructed from. */
Bool tensorflow_is_new_tensor(Addr tensor, Addr allocator, UInt type);

Bool tensorflow_read_tensor(TensorflowTensor *tensor, Addr from);

/* A tensorflow::Tensor's first element, or 0. */
Addr tensorflow_data(Addr tensor);

/* The pointer at `from`, or 0. */
Addr tensorflow_pointee(Addr from);

/* Finds where an OpKernel keeps its names, unless that is known already. Call it before tensorflow_read_kernel. */
Bool tensorflow_learn_kernel_layout(Addr kernel);

Bool tensorflow_read_kernel(TensorflowKernel *kernel, Addr from);

/* The name of the variable behind a ResourceHandle. */
Bool tensorflow_read_variable_name(HChar name[CXX_TEXT_BYTES], Addr handle);

#endif
