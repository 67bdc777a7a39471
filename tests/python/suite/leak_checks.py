"""The user's tests, for test_leaks.py to run."""

import ctypes

import pytest

malloc = ctypes.CDLL(None).malloc
malloc.restype = None
malloc(777)
addresses = []


@pytest.fixture
def bad_teardown():
    yield
    malloc(555)


def test_clean():
    assert sorted((str(n), n) for n in range(100))


def test_leak():
    malloc(1234)


def test_teardown(bad_teardown):
    pass


def test_after():
    pass


def test_array():
    import numpy as np

    weights = np.empty((30, 40), np.float32)  # array
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(weights))


def test_array_whose_data_is_still_known():
    import numpy as np

    table = np.empty((50, 60), np.int16)
    addresses.append(ctypes.c_void_p(table.ctypes.data))
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(table))
