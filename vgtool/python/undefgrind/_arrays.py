"""The functions on arrays and tensors."""

import ctypes
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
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


def _check(view: View) -> str | None:
    """Makes a finding if an element is undefined, and says which are."""
    if not _finds_undefined(Request.CHECK_ELEMENTS, view):
        return None
    mask = _mask(view)
    first = mask.find(1)
    index = [first // math.prod(view.shape[axis + 1 :]) % length for axis, length in enumerate(view.shape)]
    return f"{mask.count(1)} of {len(mask)} elements are undefined, the first at {index}"


def _is_module(value: object) -> bool:
    return hasattr(value, "named_parameters")


def _entries(value: Any, path: str = "", around: tuple[int, ...] = ()) -> Iterator[tuple[str, Any]]:
    """What a module or a state dict holds at any depth, by path."""
    if _is_module(value):
        children = [*value.named_parameters(), *value.named_buffers()]
    elif isinstance(value, Mapping):
        children = list(value.items())
    elif isinstance(value, list | tuple):
        children = list(enumerate(value))
    else:
        yield path, value
        return
    for key, child in children if id(value) not in around else ():
        yield from _entries(child, f"{path}.{key}" if path else str(key), (*around, id(value)))


def _check_entries(model: object) -> str | None:
    """The same for each array in it. Values that are no arrays, such as a step count, are passed over."""
    undefined, unchecked, count = [], [], 0
    for path, value in _entries(model):
        try:
            summary = _check(view_of(value))
        except TypeError:
            continue
        except ValueError as error:
            unchecked.append(f"\n  {path}: {error}")
            continue
        count += 1
        undefined += [f"\n  {path}: {summary}"] if summary else []
    if unchecked:
        warnings.warn(f"assert_defined could not check these entries:{''.join(unchecked)}", stacklevel=3)
    return f"undefined elements in {len(undefined)} of {count} entries:{''.join(undefined)}" if undefined else None


def assert_defined(array: object, name: str | None = None) -> None:
    """If an element has an undefined bit, makes a finding and raises UndefinedError, which mentions `name`.

    For a torch.nn.Module or a state dict, checks every entry, and lists each that has such elements.
    """
    __tracebackhide__ = True
    if not is_running():
        return
    summary = _check_entries(array) if _is_module(array) or isinstance(array, Mapping) else _check(view_of(array))
    if summary is not None:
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
    if _is_module(module):
        for path, tensor in [*module.named_parameters(name), *module.named_buffers(name)]:
            is_lazy = hasattr(tensor, "materialize")
            if not is_lazy and tensor.device.type == "cpu" and not tensor.is_sparse:
                label(tensor, path)
    else:
        view = view_of(array)
        _send(Request.REGISTER_TENSOR, view, (0, view.item_bytes), _EXISTING, name)
    return array
