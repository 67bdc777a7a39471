"""Writes a program whose methods each show one way in which planned memory changes hands."""

import sys

import torch
from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
from executorch.exir import ExecutorchBackendConfig, to_edge_transform_and_lower


class Dynamic(torch.nn.Module):
    def forward(self, x):
        return torch.empty(x.shape[0], 4) + (x + 1).relu()


class Delegated(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = torch.nn.Linear(4, 4), torch.nn.Linear(4, 4)

    def forward(self, x):
        return self.second(self.first(x).cumsum(0))


class Branching(torch.nn.Module):
    def forward(self, x):
        return torch.cond(x.sum() > 0, lambda x: x.sin() + x, lambda x: x.cos(), [x]) * 2


class Stateful(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("cache", torch.zeros(2, 4))

    def forward(self, x):
        self.cache[torch.tensor([0])] = x[:1]
        return self.cache * 2


example = (torch.ones(2, 4),)
rows = torch.export.Dim("rows", max=8)
methods = {
    "dynamic": torch.export.export(Dynamic(), (torch.ones(5, 4),), dynamic_shapes=({0: rows},)),
    "delegated": torch.export.export(Delegated(), example),
    "branching": torch.export.export(Branching(), example),
    "stateful": torch.export.export(Stateful(), example),
}
edge = to_edge_transform_and_lower(methods, partitioner={"delegated": [XnnpackPartitioner()]})
config = ExecutorchBackendConfig(emit_mutable_buffer_names=True)
edge.to_executorch(config).save(sys.argv[1])
