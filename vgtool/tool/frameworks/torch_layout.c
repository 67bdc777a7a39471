#include "frameworks/torch_layout.h"

#include "frameworks/cpython_objects.h"

/* TensorImpl and StorageImpl both begin with a vtable pointer and their reference counts. */
enum { PYTHON_PAYLOAD = 16, IMPLEMENTATION_STORAGE = 16, STORAGE_DATA_POINTER = 16, DATA_POINTER_BYTES = 32 };

/* The rank, five lengths and five strides follow each other. Versions differ in where they begin. */
enum { FIRST_RANK_OFFSET = 48, LAST_RANK_OFFSET = 80, INLINE_AXES = 5 };

/* Older versions have a flag in front of the pointer, which says whether it is borrowed. */
Addr torch_implementation_of(Addr python_tensor) {
    Addr first = cpython_word(python_tensor + PYTHON_PAYLOAD);
    return first > 1 ? first : cpython_word(python_tensor + PYTHON_PAYLOAD + sizeof(Addr));
}

Addr torch_storage_start(Addr implementation) {
    return cpython_word(cpython_word(implementation + IMPLEMENTATION_STORAGE) + STORAGE_DATA_POINTER);
}

static Bool axes_are_at(Addr rank, const Tensor *tensor) {
    Bool same = cpython_word(rank) == tensor->rank;
    for (UInt i = 0; i < tensor->rank && same; i++) {
        const TensorAxis *axis = &tensor->axes[i];
        Addr length = rank + (1 + i) * sizeof(Long);
        UWord stride_bits = cpython_word(length + INLINE_AXES * sizeof(Long)) * tensor->block_bits;
        same =
            (Long)cpython_word(length) == axis->length && (axis->length == 1 || (Long)stride_bits == axis->stride_bits);
    }
    return same;
}

Bool torch_has_axes_of(Addr implementation, const Tensor *tensor) {
    for (UInt offset = FIRST_RANK_OFFSET; offset <= LAST_RANK_OFFSET; offset += sizeof(Addr))
        if (tensor->rank <= INLINE_AXES && axes_are_at(implementation + offset, tensor))
            return True;
    return False;
}

SizeT torch_storage_size(Addr data_pointer) {
    return cpython_word(data_pointer + DATA_POINTER_BYTES);
}
