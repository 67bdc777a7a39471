import contextlib

import torch
from torch import nn

import undefgrind


def check(tensor):
    with contextlib.suppress(AssertionError):
        undefgrind.assert_defined(tensor)


channels = torch.empty(2, 3, 4, 5, memory_format=torch.channels_last)
channels[:, ::2] = 1
check(channels)  # USE channels

strided = torch.empty_strided((2, 3), (1, 4), dtype=torch.int64)
strided[0] = strided[1, :2] = 1
check(strided)  # USE strided

permuted = torch.empty_permuted((2, 3, 4), (1, 2, 0))
permuted[:, :2] = 1
check(permuted)  # USE permuted

like = torch.empty_like(torch.zeros(3, 4, dtype=torch.bfloat16).t())
like[:3] = 1
check(like)  # USE like

resized = torch.empty(0, dtype=torch.int16)
resized.resize_(3, 5)
resized[:2] = 1
check(resized)  # USE resized

flags = like.new_empty(9, dtype=torch.bool)
flags[:6] = flags[7:] = True
check(flags)  # USE flags
assert undefgrind.undefined_mask(flags).nonzero().tolist() == [[6]]

legacy = torch.Tensor(2, 2)
check(legacy.numpy())  # USE legacy


class Scaled(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.empty(6))


check(Scaled().scale)  # USE self.scale

net = nn.Sequential(nn.Linear(2, 3, bias=False, device="meta")).to_empty(device="cpu")
check(undefgrind.label(net, "net")[0].weight)  # USE net.0.weight
