import array

import numpy as np

import undefgrind
from undefgrind import assert_defined, label, mark_defined, mark_undefined, undefined_mask


def message(error, function, *arguments):
    try:
        function(*arguments)
    except error as caught:
        return str(caught)
    raise AssertionError(f"{function.__name__} raised nothing")


assert undefgrind.is_running()

grid = np.empty((3, 4))  # ORIGIN labelled
assert undefined_mask(grid).all()
grid[...] = 1
assert_defined(grid)
mark_undefined(grid[2, 1::2])
assert np.argwhere(undefined_mask(grid)).tolist() == [[2, 1], [2, 3]]
assert np.argwhere(undefined_mask(grid.T[::-1])).tolist() == [[0, 2], [2, 2]]
assert undefined_mask(grid * 2 + 1).tolist() == undefined_mask(grid).tolist()
assert_defined(grid[:, ::2])
assert label(grid, 'my "é" <grid>') is grid
text = message(undefgrind.UndefinedError, assert_defined, grid, "output")  # USE labelled
assert text == "output: 2 of 12 elements are undefined, the first at [2, 1]", text
assert mark_defined(grid).sum() == 12

# Padding is no part of an element.
records = np.empty(3, dtype=np.dtype([("flag", "u1"), ("pair", "f8", 2), ("wide", np.longdouble)], align=True))
records["flag"] = records["wide"] = records["pair"][:2] = records["pair"][2, 0] = 1
assert undefined_mask(records).tolist() == [False, False, True]
assert_defined(records[:2])

samples = label(array.array("h", range(5)), "samples")
mark_undefined(memoryview(samples)[3:4])
assert undefined_mask(samples).tolist() == [False, False, False, True, False]
message(AssertionError, assert_defined, samples)  # USE buffer


class Foreign:
    def __init__(self, wrapped):
        self.__dlpack__ = wrapped.__dlpack__


columns = np.zeros((2, 3), dtype=np.float32)
mark_undefined(Foreign(columns[:, 1]))
assert undefined_mask(Foreign(columns.T)).tolist() == [[False, False], [True, True], [False, False]]

assert_defined(np.empty((0, 3)))
assert undefined_mask(np.empty((0, 3))).shape == (0, 3)
assert undefined_mask(np.broadcast_to(np.empty(1), (2, 2))).all()
assert "not list" in message(TypeError, assert_defined, [1, 2])
assert "limit is 16" in message(ValueError, assert_defined, np.zeros((1,) * 17))
assert "objects" in message(ValueError, mark_undefined, np.array([None]))
