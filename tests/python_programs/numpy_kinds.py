import contextlib

import numpy as np

import undefgrind


def check(array):
    with contextlib.suppress(AssertionError):
        undefgrind.assert_defined(array)


fortran = np.empty((3, 4), order="F")
fortran[0] = fortran[2] = fortran[1, :2] = fortran[1, 3] = 1
check(fortran)  # USE fortran

flags = np.empty(7, dtype=bool)
flags[:5] = flags[6] = True
check(flags)  # USE flags

halves = np.empty((2, 6), dtype=np.float16)
halves[:, ::2] = halves[:, 5] = 1
check(halves)  # USE halves

complexes = np.empty(3, dtype=np.complex64)
complexes.real = complexes.imag[:2] = 1
check(complexes)  # USE complexes

scalar = np.empty((), dtype=np.int16)
check(scalar)  # USE scalar


class Image(np.ndarray):
    pass


subclass = Image((2, 3), dtype=np.uint8)
subclass[0] = 1
check(subclass)  # USE subclass

model = np.zeros((3, 4, 5), dtype=np.int32).T
like = np.empty_like(model)
like[:4] = 1
check(like)  # USE like

large = np.empty((4096, 1024), dtype=np.float32)
large[:4000].data.cast("B")[:] = bytes(4000 * 4096)
check(large)  # USE large
