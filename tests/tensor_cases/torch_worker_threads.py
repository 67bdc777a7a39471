# about: a tensor is large enough for a worker thread to copy the part that was never written
# expect: bug
# tensor: {"name": "features", "dtype": "float32", "shape": [300, 256]}
# index: 299 *
import sys

import torch

torch.set_num_threads(2)
features = torch.empty(300, 256)  # ORIGIN
features[: 300 if "fixed" in sys.argv else 299] = 1
doubled = features * 2  # COPY
if doubled.mean() > 1:  # USE
    print("positive")
