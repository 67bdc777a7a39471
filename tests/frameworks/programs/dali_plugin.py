import sys

import numpy as np
from nvidia.dali import Pipeline, fn, plugin_manager

plugin_manager.load_library(sys.argv[1])
dynamic = sys.argv[2] == "dynamic"
pipe = Pipeline(batch_size=2, num_threads=1, device_id=None, prefetch_queue_depth=1, exec_dynamic=dynamic)
with pipe:
    pipe.set_outputs(fn.forgetful(name="counts") * 2)
for _ in range(3):
    print(np.array(pipe.run()[0][1]).sum())
print(np.array(pipe.run()[0][1]).sum())  # USE
