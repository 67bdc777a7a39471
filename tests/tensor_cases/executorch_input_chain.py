# about: one unfilled element of an input goes through planned memory and a linear layer
# expect: bug
# tensor: {"name": "batch", "dtype": "float32", "shape": [2, 6]}
# index: 1 5
import os
import subprocess
import sys
import tempfile

import torch
from executorch.runtime import Runtime

fixed = "fixed" in sys.argv[1:]


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(6, 3)

    def forward(self, x):
        return self.layer(x * 2)


if "export" in sys.argv[1:]:
    from executorch.exir import to_edge

    program = to_edge(torch.export.export(Model().eval(), (torch.ones(2, 6),))).to_executorch()
    program.save(sys.argv[-1])
    sys.exit()

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "model.pte")
    subprocess.run([sys.executable, __file__, *sys.argv[1:], "export", path], check=True)  # outside Valgrind
    method = Runtime.get().load_program(path).load_method("forward")
    batch = torch.empty(2, 6)  # ORIGIN
    batch.view(-1)[: 12 if fixed else 11] = 1
    (result,) = method.execute([batch])  # COPY
if result.sum().item() > 1:  # USE
    print("positive")
