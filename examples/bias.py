"""A NumPy array whose last row is never written. Run it with: scripts/run python3 examples/bias.py"""

import numpy as np


def build():
    bias = np.empty((4, 8), dtype=np.float32)
    for row in range(3):  # the bug: there are four rows
        bias[row] = 0.1 * row
    return bias


def step(bias):
    twin = bias.copy()
    if twin.sum() > 1:
        print("large")


step(build())
