"""The functions on arrays and tensors."""

import ctypes
import math
from collections.abc import Sequence
from typing import Any, TypeVar

from undefgrind._client import Request, c_text, is_running, request
from undefgrind._views import View, is_torch_tensor, view_of

Array = TypeVar("Array")

_MAX_RANK = 16
_EXISTING = 3
_SOME_UNDEFINED = 2


class UndefinedError(AssertionError):
    """assert_defined found elements that were never written."""


class _Tensor(ctypes.Structure):
    """UndefgrindTensor."""

    _fields_ = (
        ("data", ctypes.c_size_t),
        ("name", ctypes.c_char_p),
        ("framework", ctypes.c_char_p),
        ("dtype", ctypes.c_char_p),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("rank", ctypes.c_uint32),
        ("element_bits", ctypes.c_uint32),
    )


def _int64s(numbers: Sequence[int] | None) -> Any:
    return None if numbers is None else (ctypes.c_int64 * len(numbers))(*numbers)


def _send(code: Request, view: View, part: tuple[int, int], argument: int, name: str | None = None) -> int:
    offset, size = part
    if size == 0 or 0 in view.shape:
        return 0
    if len(view.shape) > _MAX_RANK:
        raise ValueError(f"the array has {len(view.shape)} axes, and the limit is {_MAX_RANK}")
    texts = [None if text is None else c_text(text) for text in (name, view.framework, view.dtype)]
    tensor = _Tensor(view.data + offset, *texts, _int64s(view.shape), _int64s(view.strides), len(view.shape), 8 * size)
    if result := request(code, ctypes.addressof(tensor), argument):
        return result
    raise ValueError("the array's elements are not in this process's memory")


def _finds_undefined(code: Request, view: View, argument: int = 0) -> bool:
    results = [_send(code, view, part, argument) for part in view.parts or [(0, view.item_bytes)]]
    return _SOME_UNDEFINED in results


def _mask(view: View) -> bytearray:
    mask = bytearray(math.prod(view.shape))
    _finds_undefined(Request.MASK_ELEMENTS, view, view_of(mask).data)
    return mask


def assert_defined(array: object, name: str | None = None) -> None:
    """If an element has an undefined bit, makes a finding and raises UndefinedError, which mentions `name`."""
    __tracebackhide__ = True
    if not is_running():
        return
    view = view_of(array)
    if not _finds_undefined(Request.CHECK_ELEMENTS, view):
        return
    mask = _mask(view)
    first = mask.find(1)
    index = [first // math.prod(view.shape[axis + 1 :]) % length for axis, length in enumerate(view.shape)]
    summary = f"{mask.count(1)} of {len(mask)} elements are undefined, the first at {index}"
    raise UndefinedError(summary if name is None else f"{name}: {summary}")


def undefined_mask(array: Any) -> Any:
    """Booleans of the array's shape, true where an element has an undefined bit. Makes no finding.

    The result is a PyTorch tensor for one of those, and else a NumPy array.
    """
    view = view_of(array) if is_running() or not hasattr(array, "shape") else None
    shape = tuple(view.shape if view else array.shape() if callable(array.shape) else array.shape)
    if is_torch_tensor(array):
        import torch

        mask: Any = torch.zeros(shape, dtype=torch.bool, device="cpu")
    else:
        import numpy

        mask = numpy.zeros(shape, dtype=bool)
    if view and is_running():
        _finds_undefined(Request.MASK_ELEMENTS, view, view_of(mask).data)
    return mask


def _mark(array: Array, defined: bool) -> Array:
    if is_running():
        view = view_of(array)
        if not defined and view.dtype == "object":
            raise ValueError("an array of objects holds pointers, which Python itself uses")
        _send(Request.MARK_ELEMENTS, view, (0, view.item_bytes), defined)
    return array


def mark_undefined(array: Array) -> Array:
    """Makes the elements count as never written, and returns the array. Their values do not change."""
    return _mark(array, defined=False)


def mark_defined(array: Array) -> Array:
    """Makes the elements count as written, and returns the array. Their values do not change."""
    return _mark(array, defined=True)


def label(array: Array, name: str) -> Array:
    """Gives the array a name for reports, and returns it.

    For a torch.nn.Module, names each parameter and buffer that is in host memory, as in "name.0.weight".
    """
    if not is_running():
        return array
    module: Any = array
    if hasattr(module, "named_parameters"):
        for path, tensor in [*module.named_parameters(name), *module.named_buffers(name)]:
            is_lazy = hasattr(tensor, "materialize")
            if not is_lazy and tensor.device.type == "cpu" and not tensor.is_sparse:
                label(tensor, path)
    else:
        view = view_of(array)
        _send(Request.REGISTER_TENSOR, view, (0, view.item_bytes), _EXISTING, name)
    return array
