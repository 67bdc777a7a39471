"""Runs a pretrained GPT-2: whole, with one weight left unloaded, or with a parameter that its checkpoint lacks."""

import sys

import torch
from torch import nn
from transformers import GPT2Config, GPT2LMHeadModel

NAME = "distilbert/distilgpt2"


class Tempered(GPT2LMHeadModel):
    def __init__(self, config):
        super().__init__(config)
        self.temperature = nn.Parameter(torch.empty(1))

    def forward(self, tokens):
        output = super().forward(tokens)
        output.logits = output.logits / self.temperature
        return output


def load_without(key):
    checkpoint = GPT2LMHeadModel.from_pretrained(NAME).state_dict()
    del checkpoint[key]
    with torch.device("meta"):
        model = GPT2LMHeadModel(GPT2Config.from_pretrained(NAME))
    model.to_empty(device="cpu")
    model.load_state_dict(checkpoint, strict=False)
    return model.eval()


loaders = {"whole": GPT2LMHeadModel.from_pretrained, "tempered": Tempered.from_pretrained}
model = loaders[sys.argv[1]](NAME) if sys.argv[1] in loaders else load_without(sys.argv[1])
with torch.no_grad():
    best = model(torch.tensor([[464, 3139, 286, 4881, 318]])).logits[0, -1].topk(5)
print(best.indices.tolist(), [round(value, 2) for value in best.values.tolist()])
