import io
import sys

import torch
from torch import nn

import undefgrind


class Rope(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("inv_freq", 0.5 ** torch.arange(4.0), persistent=False)


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.fc1, self.fc2, self.norm = nn.Linear(4, 4), nn.Linear(4, 4), nn.LayerNorm(4)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList(Block() for _ in range(32))
        self.rope = Rope()
        self.register_buffer("k_cache", torch.zeros(2, 4))


def load(*missing):
    checkpoint = {key: value for key, value in Net().state_dict().items() if not key.endswith(missing)}
    with torch.device("meta"):
        model = Net()
    model.to_empty(device="cpu")  # ORIGIN loaded
    model.load_state_dict(checkpoint, strict=False)
    return model


def look_at(tensor):
    return "high" if tensor.sum().item() > 0 else "low"


def separate():
    model = load("fc1.bias", "layers.7.fc2.bias", "layers.9.fc2.bias", "layers.2.norm.weight", "k_cache")
    x = torch.ones(1, 4)
    for layer in model.layers:
        look_at(layer.fc1(x))  # USE layers.0.fc1.bias
    look_at(model.layers[7].fc2(x))  # USE layers.7.fc2.bias
    look_at(model.layers[9].fc2(x))  # USE layers.9.fc2.bias
    look_at(model.layers[2].norm(x))  # USE layers.2.norm.weight
    look_at(model.k_cache)  # USE k_cache
    look_at(load().double().rope.inv_freq * 2)  # USE rope.inv_freq


def outlived():
    entries = load("fc1.bias", "layers.7.fc2.bias", "layers.9.fc2.bias", "k_cache").state_dict()
    torch.save(entries, io.BytesIO())


def listed():
    model = load("layers.30.fc2.weight")
    for checked in model, {"step": 3, "note": "text", "model": model.state_dict()}, Net():
        try:
            undefgrind.assert_defined(checked)
        except undefgrind.UndefinedError as error:
            print(error)


globals()[sys.argv[1]]()
