"""Imports PyTorch, and runs one forward pass of a small transformer layer."""

import torch

torch.manual_seed(0)
layer = torch.nn.TransformerEncoderLayer(d_model=64, nhead=4, dim_feedforward=128, batch_first=True).eval()
with torch.no_grad():
    output = layer(torch.rand(2, 16, 64))
# Few digits, since Valgrind's CPU has no AVX-512 and so gets other kernels.
print(tuple(output.shape), f"{output.abs().mean().item():.2f}")
