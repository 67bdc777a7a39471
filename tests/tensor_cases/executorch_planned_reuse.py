# about: a model fills three of four rows of a scratch tensor, whose planned memory held an earlier result
# expect: bug
# tensor: {"framework": "ExecuTorch", "dtype": "float32", "shape": [4, 8]}
# index: 3 *
import os
import subprocess
import sys
import tempfile

import torch
from executorch.runtime import Runtime

fixed = "fixed" in sys.argv[1:]


class Model(torch.nn.Module):
    def forward(self, x):
        hidden = (x + 1).relu() * 2
        scratch = (torch.zeros if fixed else torch.empty)(4, 8)
        scratch[:3] = hidden[:3]
        return scratch + x


if "export" in sys.argv[1:]:
    from executorch.exir import to_edge

    program = to_edge(torch.export.export(Model().eval(), (torch.ones(4, 8),))).to_executorch()
    program.save(sys.argv[-1])
    sys.exit()

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "model.pte")
    subprocess.run([sys.executable, __file__, *sys.argv[1:], "export", path], check=True)  # outside Valgrind
    method = Runtime.get().load_program(path).load_method("forward")
    (result,) = method.execute([torch.ones(4, 8)])  # ORIGIN
if result.sum().item() > 1:  # USE
    print("positive")
