# about: a Python operator leaves one channel of its result unfilled, and later operators flip and cast the batch
# expect: bug
# tensor: {"name": "tinted", "dtype": "uint8", "shape": [6, 5, 3]}
# index: * * 2
import sys

import numpy as np
from nvidia.dali import Pipeline, fn, types

channels = 3 if "fixed" in sys.argv[1:] else 2


def tint(image):
    tinted = np.empty((6, 5, 3), np.uint8)  # ORIGIN
    tinted[..., :channels] = image[..., :channels]
    return tinted


pipe = Pipeline(batch_size=2, num_threads=2, device_id=None)
with pipe:
    images = fn.external_source(lambda: [np.ones((6, 5, 3), np.uint8)] * 2, layout="HWC")
    tinted = fn.python_function(images, function=tint, output_layouts="HWC")
    pipe.set_outputs(fn.cast(fn.flip(tinted, horizontal=1), dtype=types.INT32))
(out,) = pipe.run()
if out.as_array().sum() > 3:  # USE
    print("positive")
