"""Bugs in NumPy arrays. The argument "other" adds one that no stored file knows."""

import sys

import numpy as np


def look_at(array):
    return "large" if array[-1] > 1 else "small"


def partly_filled():
    weights = np.empty(300)
    weights[:200] = 0
    look_at(weights)


def identical_lines():
    scratch = np.empty(300)
    look_at(scratch)
    scratch = np.empty(300)
    look_at(scratch)


def other_bug():
    weights = np.empty(300)
    look_at(weights)  # OTHER


if "other" in sys.argv:
    other_bug()
partly_filled()
identical_lines()
