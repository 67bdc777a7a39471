"""A user's tests, which all pass without the tool."""

import torch
from torch import nn
from torch.utils.data import DataLoader


def make_model():
    model = nn.ModuleDict({"body": nn.Linear(4, 4), "head": nn.Linear(4, 2)})
    model.head.bias = nn.Parameter(torch.empty(2))
    return model


def pad(numbers):
    sample = torch.empty(4)
    sample[: len(numbers)] = torch.tensor(numbers)
    return sample


def test_head():
    model = make_model()
    print(model.head(torch.ones(4)).sum().item())


def test_body():
    assert make_model().body(torch.ones(4)).isfinite().all()


def test_loader():
    assert len(list(DataLoader(range(4), 2, num_workers=2, collate_fn=pad, multiprocessing_context="fork"))) == 2
