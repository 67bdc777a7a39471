# about: a module forgets to initialise one parameter, which spoils the loss through a matrix product
# expect: bug
# tensor: {"name": "bias", "dtype": "float32", "shape": [5]}
# index: *
import sys

import torch
from torch import nn


class Projection(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.empty(5, 9))
        self.bias = nn.Parameter(torch.empty(5))  # ORIGIN
        nn.init.normal_(self.weight)
        if "fixed" in sys.argv:
            nn.init.zeros_(self.bias)

    def forward(self, x):
        return nn.functional.linear(x, self.weight, self.bias).relu()


loss = Projection()(torch.ones(4, 9)).square().mean()
print(loss.item())  # USE
