# about: a checkpoint holds a tensor whose last column was never written
# expect: bug
# tensor: {"name": "cache", "dtype": "float32", "shape": [40, 30]}
# index: * 29
import sys
import tempfile

import torch

cache = torch.empty(40, 30)  # ORIGIN
cache[:, : 30 if "fixed" in sys.argv else 29] = 1
with tempfile.TemporaryDirectory() as folder:
    torch.save({"step": torch.ones(3), "cache": cache}, folder + "/state.pt")  # USE
