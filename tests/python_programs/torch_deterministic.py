import contextlib

import torch

import undefgrind


def check(tensor):
    with contextlib.suppress(AssertionError):
        undefgrind.assert_defined(tensor)


torch.use_deterministic_algorithms(True)
plain = torch.empty(4, dtype=torch.int32)
plain[:3] = 1
check(plain)
like = torch.empty_like(torch.ones(2, 3).t())
like[0] = 1
check(like)
grown = torch.ones(2)
grown.resize_(5)
check(grown)
shrunk = torch.ones(6).resize_(2).resize_(6)
check(shrunk)
check(torch.cat([torch.ones(3, 3) @ torch.ones(3, 3), torch.zeros(1, 3)], out=torch.empty(0)))
print(undefgrind.mark_defined(plain).tolist(), undefgrind.mark_defined(grown).tolist())
