import sys

import torch
from torch.utils.data import DataLoader, Dataset, default_collate


class Clips(Dataset):
    def __init__(self, written):
        self.written = written

    def __len__(self):
        return 6

    def __getitem__(self, i):
        clip = torch.empty(8)  # ORIGIN
        clip[: self.written] = i
        return {"clip": clip, "label": i}


def fill_late(samples):
    batch = torch.empty(len(samples), 8).share_memory_()
    return {"clip": batch.copy_(default_collate(samples)["clip"])}


def add_lengths(samples):
    lengths = torch.empty(len(samples), dtype=torch.int64)
    lengths[: len(samples) - (sys.argv[2] != "8")] = 6
    return default_collate(samples) | {"lengths": lengths}


def train(written, **options):
    total = 0
    for batch in DataLoader(Clips(written), num_workers=2, **options):  # USE
        total += batch["clip"][..., :6].sum().item()
    print(total)


if sys.argv[1] == "filled by a child":
    result = torch.empty(4).share_memory_()
    child = torch.multiprocessing.get_context("fork").Process(target=result.fill_, args=(2,))
    child.start()
    child.join()
    print(result.sum().item())
else:
    torch.multiprocessing.set_sharing_strategy(sys.argv[1])
    for size, collate in (2, None), (None, None), (3, fill_late), (2, add_lengths):
        train(int(sys.argv[2]), multiprocessing_context="fork", batch_size=size, collate_fn=collate)
