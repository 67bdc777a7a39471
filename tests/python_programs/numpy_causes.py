"""Each cause is one array length. An odd one is a bug of its own; an even one is one bug that is met several times."""

import contextlib

import numpy as np

import undefgrind


def check(*arrays):
    for array in arrays:
        with contextlib.suppress(AssertionError):
            undefgrind.assert_defined(array)


def returned(length):
    return np.empty(length)


def through_a_variable(length, pool):
    buffer = np.empty(length)
    assert buffer.size == len(buffer)
    pool.append(buffer)
    return buffer


def nested(length):
    return returned(length)


def badly_filled(length):
    values = returned(length)
    values[1:] = 0
    return values


def filled_by_a_kernel(length):
    result = np.empty(length)
    np.add(1, 1, out=result, where=False)
    return result


def wraps_a_kernel(length):
    return np.add(np.ones(length), 1, out=None, where=False)


def cleared_on_request(length, clear=False):
    buffer = np.empty(length)
    if clear:
        buffer.fill(0)
    return buffer


def filled_where_odd(length):
    values = np.empty(length)
    for i in range(length):
        if i % 2:
            values[i] = 1
    return values


class Holder:
    def __init__(self, length):
        self.data = np.empty(length)

    def get(self):
        return self.data


class Ring:
    def __init__(self, length):
        self.data = np.empty(length)

    def push(self, value):
        self.data[0] = value


check(returned(1))
check(returned(3))
check(through_a_variable(5, []))
check(through_a_variable(7, []))
check(nested(9))
check(nested(11))
check(np.empty(13), np.empty(15))
check(*(undefgrind.label(np.empty(length), name) for length, name in [(17, "keys"), (19, "values")]))
check(cleared_on_request(21))
check(cleared_on_request(23))
check(Holder(25).get())
check(Holder(27).get())

for _ in range(32):
    check(returned(2))
check(badly_filled(4))
check(badly_filled(4))
check(filled_by_a_kernel(6))
check(filled_by_a_kernel(6))
check(wraps_a_kernel(8))
check(wraps_a_kernel(8))
check(*(undefgrind.label(np.empty(10), f"layer{i}") for i in range(32)))
check(filled_where_odd(12))
check(filled_where_odd(12))
check(Ring(14).data)
check(Ring(14).data)
