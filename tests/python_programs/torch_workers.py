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


def train(written, **options):
    total = 0
    for batch in DataLoader(Clips(written), num_workers=1, **options):  # USE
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
    for options in {"batch_size": 2}, {"batch_size": None}, {"batch_size": 3, "collate_fn": fill_late}:
        train(int(sys.argv[2]), multiprocessing_context="fork", **options)
