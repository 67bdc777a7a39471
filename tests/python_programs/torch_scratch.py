import torch
import torch.nn.functional as F

keys = torch.empty(1, 2, 16, 8)
keys[:, :, :5] = 1
out = F.scaled_dot_product_attention(torch.ones(1, 2, 1, 8), keys[:, :, :6], torch.zeros(1, 2, 6, 8))
print(out.sum().item() > 0)

rows = torch.empty(3, 8, requires_grad=True)
normed = torch.layer_norm(rows, [8])
normed.sum().backward()
print(rows.grad.sum().item() > 0)
