# about: a transformer's forward and backward pass, with masks, dropout and a step of gradient descent
# expect: clean
import torch
from torch import nn

torch.manual_seed(0)
embedding, head = nn.Embedding(23, 20), nn.Linear(20, 23)
model = nn.Transformer(20, 2, 1, 1, 37, batch_first=True)
tokens = torch.randint(23, (3, 7))
mask = nn.Transformer.generate_square_subsequent_mask(7)
padding = torch.arange(7) >= torch.tensor([[7], [5], [3]])
for _ in range(2):
    output = model(embedding(tokens), embedding(tokens), tgt_mask=mask, src_key_padding_mask=padding)
    loss = nn.functional.cross_entropy(head(output).flatten(0, 1), tokens.flatten())
    loss.backward()
    assert loss.item() > 0
    with torch.no_grad():
        for parameter in [*model.parameters(), *embedding.parameters(), *head.parameters()]:
            assert parameter.grad.isfinite().all()
            parameter -= 0.01 * parameter.grad
