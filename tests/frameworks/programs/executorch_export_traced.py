"""Writes a program that keeps the lines of its source. Each of its outputs comes from another unwritten tensor."""

import sys

import torch
from executorch.exir import ExecutorchBackendConfig, to_edge


def blank():
    return torch.empty(2, 4)  # torch.export keeps only the frames of `forward`


class Model(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(4, 4)

    def forward(self, x):
        scratch = torch.empty(2, 4)  # ORIGIN named
        hidden = self.layer(scratch)
        padding = blank()  # ORIGIN helper
        mixed = torch.add(torch.empty(2, 4), x)  # ORIGIN unnamed
        return hidden, padding * 2, mixed


program = torch.export.export(Model().requires_grad_(False), (torch.ones(2, 4),))
to_edge(program).to_executorch(ExecutorchBackendConfig(emit_stacktrace=True)).save(sys.argv[1])
