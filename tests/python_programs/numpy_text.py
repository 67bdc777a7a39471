import contextlib
import io
import os

import numpy as np

import undefgrind


def check(array):
    with contextlib.suppress(AssertionError):
        undefgrind.assert_defined(array)


ragged = np.empty((12, 40))
for row, length in enumerate([23, 5, 31, 9, 17, 2, 38, 11, 29, 3, 20, 7]):
    ragged[row, :length] = 1
check(ragged)

mask = np.arange(64.0) < 48
for dtype in "float32", "float64":
    padded = undefgrind.label(np.empty(64, dtype), {"float32": "single", "float64": "double"}[dtype])
    padded[:48] = 1
    check(padded * mask.astype(dtype))
dotted = np.empty(64)
dotted[:48] = 1
check(np.array(dotted @ mask.astype(float)))
scaled = np.empty(64)
scaled[:48] = 0
check(scaled * np.where(mask, 0.0, 2.0))
selected = np.empty(64)
selected[:48] = 1
check(np.where(mask, selected, 0))

narrow = np.empty((2, 3), np.float32)
product = narrow @ np.ones((3, 5))  # converts `narrow` into a temporary array
check(product)

samples = np.empty((4, 3))
spread = np.var(samples, axis=0)
check(spread)
bordered = np.pad(np.ones(3), 1, mode="empty")
check(bordered)

saved = np.empty(2000)
with open(os.devnull, "wb") as file:
    np.save(file, saved)  # USE saved

state = {"step": 7, "note": "text", "layers": [{"bias": np.empty(3)}, {"bias": np.zeros(3)}], "log": io.StringIO()}
state["scale"] = np.empty((2, 2))
state["scale"][0] = 1
state["itself"] = state
try:
    undefgrind.assert_defined(state, "checkpoint")
except undefgrind.UndefinedError as error:
    print(error)
