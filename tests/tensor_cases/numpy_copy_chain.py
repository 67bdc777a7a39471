# about: one byte travels through a transposed copy, a concatenation and a cast, after its array is freed
# expect: bug
# tensor: {"name": "pixels", "dtype": "uint8", "shape": [9, 11]}
# index: 4 6
import sys

import numpy as np

pixels = np.empty((9, 11), dtype=np.uint8)  # ORIGIN
pixels.flat[:50] = pixels.flat[50 if "fixed" in sys.argv else 51 :] = 3
turned = pixels.T.copy()  # COPY
del pixels
others = [np.ones((9, 11), dtype=np.uint8) for _ in range(9)]
joined = np.concatenate([others[0].T, turned])  # COPY
scaled = joined.astype(np.float32)  # COPY
print(scaled.mean())  # USE
