"""The user's tests with bugs of bounds, for test_pytest_plugin.py to run."""

import ctypes

import numpy as np


def test_within():
    weights = np.zeros((30, 40), np.float32)
    ctypes.memset(weights.ctypes.data, 1, weights.nbytes)


def test_past_the_end():
    weights = np.zeros((30, 40), np.float32)
    ctypes.memset(weights.ctypes.data, 1, weights.nbytes + 8)


def test_after_free():
    scratch = np.zeros((30, 40), np.float32)
    address = scratch.ctypes.data
    del scratch
    ctypes.string_at(address + 4 * 42, 4)
