/* The few fields of PyTorch's structs that lead from a tensor to its memory. Any address may be wild.

   A Python tensor holds an at::Tensor, which is one pointer to a c10::TensorImpl: the "implementation". */
#ifndef UNDEFGRIND_FRAMEWORKS_TORCH_LAYOUT_H
#define UNDEFGRIND_FRAMEWORKS_TORCH_LAYOUT_H

#include "tensor/tensor.h"

/* Each returns 0 if there is none. */
Addr torch_implementation_of(Addr python_tensor);
Addr torch_storage_start(Addr implementation);

/* Whether it has the tensor's shape and strides. It may return False for a tensor with more than five axes. */
Bool torch_has_axes_of(Addr implementation, const Tensor *tensor);

/* The size in bytes of the storage whose c10::DataPtr lies at this address. */
SizeT torch_storage_size(Addr data_pointer);

#endif
