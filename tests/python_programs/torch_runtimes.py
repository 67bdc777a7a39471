"""A forward and backward pass in each of PyTorch's ways to run one. The argument "bug" leaves a row unwritten."""

import os
import sys
import tempfile

import torch
from torch import distributed, nn


def make_batch(rows):
    batch = torch.empty(rows, 64)  # ORIGIN
    batch[: rows - ("bug" in sys.argv)] = torch.linspace(-1, 1, 64)
    return batch


def step(model, batch):
    loss = model(batch).square().mean()
    loss.backward()
    return loss.item()


def make_model():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(64, 64), nn.LayerNorm(64), nn.GELU(), nn.Linear(64, 4))


def threads():
    torch.set_num_threads(4)
    print(f"{step(make_model(), make_batch(600)):.4f}")


def compiled():
    print(f"{step(torch.compile(make_model()), make_batch(13)):.4f}")


def run_rank(rank, store):
    distributed.init_process_group("gloo", init_method=f"file://{store}", rank=rank, world_size=2)
    model = nn.parallel.DistributedDataParallel(make_model())
    loss = torch.tensor(step(model, make_batch(13)))
    distributed.all_reduce(loss)
    gathered = [torch.empty(()), torch.empty(())]
    distributed.all_gather(gathered, loss)
    if rank == 0:
        print(f"{sum(gathered).item():.4f}", flush=True)
    del model  # else it frees the group with the GIL held, and waits for a thread of gloo's that may need the GIL
    distributed.destroy_process_group()


def gloo():
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.start_processes(run_rank, (f"{folder}/store",), nprocs=2, start_method="fork")


globals()[sys.argv[1]]()
