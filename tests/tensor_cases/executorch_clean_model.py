# about: a convolution, attention, splits and a mutable buffer run three times in reused planned memory
# expect: clean
import os
import subprocess
import sys
import tempfile

import torch
from executorch.runtime import Runtime


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.convolution = torch.nn.Conv2d(3, 4, 3)
        self.norm = torch.nn.LayerNorm(9)
        self.register_buffer("total", torch.zeros(4, 3))

    def forward(self, x):
        tokens = self.norm(torch.nn.functional.max_pool2d(self.convolution(x).relu(), 2).view(4, 9))
        query, key, value = tokens.split(3, dim=1)
        self.total.add_((query @ key.t()).softmax(-1) @ value)
        return torch.cat([self.total, query]), *tokens.max(dim=1)


if "export" in sys.argv[1:]:
    from executorch.exir import to_edge

    program = to_edge(torch.export.export(Model().requires_grad_(False), (torch.ones(1, 3, 8, 8),))).to_executorch()
    program.save(sys.argv[-1])
    sys.exit()

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "model.pte")
    subprocess.run([sys.executable, __file__, *sys.argv[1:], "export", path], check=True)  # outside Valgrind
    method = Runtime.get().load_program(path).load_method("forward")
    for _ in range(3):
        print([output.sum().item() for output in method.execute([torch.randn(1, 3, 8, 8)])])
