"""Labels views of random layouts, makes random slices of them undefined, and prints each one's mask as JSON."""

import contextlib
import json
import random

import numpy as np

import undefgrind

generator = random.Random(5)


def random_slice(length):
    start = generator.randrange(length)
    return generator.choice(
        [slice(None), slice(start, generator.randrange(start, length) + 1, generator.randint(1, 3))]
    )


masks = {}
for number in range(120):
    shape = [generator.randint(1, 7) for _ in range(generator.randint(1, 4))]
    view = np.zeros(shape, dtype=generator.choice(["u1", "f2", "f4", "c16", "S3"]))
    view = view[tuple(slice(None, None, generator.choice([1, 1, 2, -1])) for _ in shape)]
    view = view.transpose(generator.sample(range(len(shape)), len(shape)))

    # One line of Python is one cause, so each array gets a line of its own.
    whole = eval(compile("\n" * number + "view.base.copy()", "layouts.py", "eval"))
    view = np.ndarray(view.shape, view.dtype, whole, view.ctypes.data - view.base.ctypes.data, view.strides)
    undefgrind.label(view, str(number))
    expected = np.zeros(view.shape, dtype=bool)
    for _ in range(generator.randint(1, 3)):
        where = tuple(map(random_slice, view.shape))
        undefgrind.mark_undefined(view[where])
        expected[where] = True
    assert np.array_equal(undefgrind.undefined_mask(view), expected)
    masks[number] = expected.tolist()
    with contextlib.suppress(AssertionError):
        undefgrind.assert_defined(view)
print(json.dumps(masks))
