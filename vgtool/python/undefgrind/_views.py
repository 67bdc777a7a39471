"""Finds where the elements of an array or tensor lie in memory, without copying it or importing its framework."""

import ctypes
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

_INT64S = ctypes.POINTER(ctypes.c_int64)
_LONG_DOUBLE_BYTES = 10  # the rest of its 16 is padding
_DL_HOST_DEVICES = {1, 3, 11, 13}
_DL_TYPES = {0: "int{}", 1: "uint{}", 2: "float{}", 4: "bfloat{}", 5: "complex{}", 6: "bool"}
_FRAMEWORKS = {"tensorflow": "TensorFlow", "nvidia": "DALI", "jaxlib": "JAX"}


@dataclass(frozen=True)
class View:
    owner: object  # keeps the memory alive
    data: int
    shape: Sequence[int]
    strides: Sequence[int] | None  # in bytes; None for dense row-major
    item_bytes: int
    dtype: str | None
    framework: str | None
    parts: Sequence[tuple[int, int]] = ()  # if an element has padding, the offset and size of each piece of the rest


class _Buffer(ctypes.Structure):
    """Py_buffer."""

    _fields_ = (
        ("data", ctypes.c_size_t),
        ("before_shape", ctypes.c_size_t * 5),
        ("shape", ctypes.c_void_p),
        ("after_shape", ctypes.c_void_p * 3),
    )


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", _INT64S),
        ("strides", _INT64S),
        ("byte_offset", ctypes.c_uint64),
    )


def is_torch_tensor(array: object) -> bool:
    return isinstance(array, getattr(sys.modules.get("torch"), "Tensor", ()))


def _torch_view(tensor: Any) -> View:
    if tensor.device.type != "cpu":
        raise ValueError(f"the tensor is on the device {tensor.device}, and only host memory is tracked")
    if hasattr(tensor, "materialize"):
        raise ValueError("the tensor is a lazy module's, and has no elements yet")
    if str(tensor.layout) != "torch.strided" or tensor.is_nested:
        raise ValueError("the tensor is not strided; pass its values")
    size = tensor.element_size()
    strides = [stride * size for stride in tensor.stride()]
    dtype = str(tensor.dtype).removeprefix("torch.")
    return View(tensor, tensor.data_ptr(), tuple(tensor.shape), strides, size, dtype, "PyTorch")


def _numpy_parts(dtype: Any, offset: int = 0) -> Iterator[tuple[int, int]]:
    if dtype.names is not None:
        for name in dtype.names:
            yield from _numpy_parts(dtype[name], offset + dtype.fields[name][1])
    elif dtype.subdtype is not None and (dtype.base.names or dtype.base.char in "gG"):
        for start in range(0, dtype.itemsize, dtype.base.itemsize or 1):
            yield from _numpy_parts(dtype.base, offset + start)
    elif dtype.char in "gG" and dtype.isnative:
        yield from ((offset + start, _LONG_DOUBLE_BYTES) for start in range(0, dtype.itemsize, 16))
    elif dtype.itemsize > 0:
        yield offset, dtype.itemsize


def _numpy_view(array: Any) -> View:
    data, parts = array.ctypes.data, list(_numpy_parts(array.dtype))
    return View(array, data, array.shape, array.strides, array.itemsize, array.dtype.name, "NumPy", parts)


def _buffer_view(memory: memoryview) -> View:
    strided_and_read_only = 0x1C
    buffer = _Buffer()
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(memory), ctypes.byref(buffer), strided_and_read_only)
    data = buffer.data
    ctypes.pythonapi.PyBuffer_Release(ctypes.byref(buffer))
    kinds = {"bhilqn": "int{}", "BHILQNc": "uint{}", "efd": "float{}", "?": "bool"}
    code = memory.format.lstrip("@=<")
    dtype = next((name.format(8 * memory.itemsize) for codes, name in kinds.items() if code in set(codes)), None)
    return View(memory, data, memory.shape or (), memory.strides, memory.itemsize, dtype, _framework_of(memory.obj))


def _dlpack_view(array: Any) -> View:
    capsule = array.__dlpack__()
    pointer_of = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_char_p)
    tensor = _DLTensor.from_address(pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor"))
    if tensor.device_type not in _DL_HOST_DEVICES:
        raise ValueError("the tensor is on a device, and only host memory is tracked")
    size, odd_bits = divmod(tensor.bits * tensor.lanes, 8)
    if odd_bits:
        raise ValueError("the tensor's elements are not whole bytes")
    strides = [stride * size for stride in tensor.strides[: tensor.rank]] if tensor.strides else None
    dtype = _DL_TYPES[tensor.code].format(tensor.bits) if tensor.code in _DL_TYPES else None
    data = tensor.data + tensor.byte_offset
    return View(capsule, data, tensor.shape[: tensor.rank], strides, size, dtype, _framework_of(array))


def _framework_of(array: object) -> str | None:
    return _FRAMEWORKS.get(type(array).__module__.partition(".")[0])


def view_of(array: Any) -> View:
    """Raises TypeError for what is no array, and ValueError for one whose elements the tool cannot see."""
    if is_torch_tensor(array):
        return _torch_view(array)
    if isinstance(array, getattr(sys.modules.get("numpy"), "ndarray", ())):
        return _numpy_view(array)
    if hasattr(array, "read_value"):  # a TensorFlow variable, whose value shares its memory
        array = array.read_value()
    try:
        memory = memoryview(array)
    except (TypeError, BufferError):
        if hasattr(array, "__dlpack__"):
            return _dlpack_view(array)
        kind = type(array).__name__
        raise TypeError(f"expected an array, a tensor, a buffer or an object with __dlpack__, not {kind}") from None
    return _buffer_view(memory)
