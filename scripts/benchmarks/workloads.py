"""What scripts/bench runs. At scale 1, most workloads take about a quarter of a second natively."""

import os
import random
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"

Command = list[str]


@dataclass
class Bench:
    """Makes the programs and inputs of workloads, and keeps them in `folder`."""

    folder: Path
    scale: float
    torch_python: str

    def size(self, usual: int) -> str:
        return str(max(1, round(usual * self.scale)))

    def program(self, name: str, *flags: str) -> str:
        source = PROGRAMS / name
        program = self.folder / (source.stem + flags[0])
        if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
            compiler = "g++" if source.suffix == ".cpp" else "gcc"
            subprocess.run([compiler, "-g", *flags, source, "-o", program], check=True)
        return str(program)

    def text(self, usual_words: int) -> str:
        """A file of made-up words, with frequencies like a language's."""
        words = int(self.size(usual_words))
        path = self.folder / f"text-{words}"
        if not path.exists():
            rng = random.Random(1)
            vocabulary = ["".join(rng.choices("etaoinshrdlucmfw", k=rng.randint(2, 10))) for _ in range(20_000)]
            weights = [1 / rank for rank in range(1, len(vocabulary) + 1)]
            path.write_text(" ".join(rng.choices(vocabulary, weights, k=words)))
        return str(path)


@dataclass
class Workload:
    name: str
    command: Callable[[Bench], Command]
    in_means: bool = True


def sqlite(bench: Bench) -> Command:
    return ["sqlite3", ":memory:", f".parameter set @rows {bench.size(50_000)}", f".read '{PROGRAMS}/orders.sql'"]


def python(bench: Bench) -> Command:
    system_python = shutil.which("python3", path=os.defpath) or sys.executable
    return [system_python, str(PROGRAMS / "records.py"), bench.size(15_000)]


def matrix_product(bench: Bench) -> Command:
    """Small, because Valgrind 3.19 computes FMA a thousand times more slowly than the CPU."""
    eigen = subprocess.check_output(["pkg-config", "--cflags", "eigen3"], text=True).split()
    return [bench.program("matrix_product.cpp", "-O2", "-mavx2", "-mfma", "-DNDEBUG", *eigen), bench.size(8)]


WORKLOADS = [
    Workload("bzip2", lambda bench: ["bzip2", "-c", bench.text(450_000)]),
    Workload("xz", lambda bench: ["xz", "-T1", "-c", bench.text(100_000)]),
    Workload("sqlite3", sqlite),
    Workload("python3", python),
    Workload("stl-O0", lambda bench: [bench.program("containers.cpp", "-O0"), bench.size(5)]),
    Workload("stl-O2", lambda bench: [bench.program("containers.cpp", "-O2"), bench.size(25)]),
    Workload("padded-structs", lambda bench: [bench.program("padded_structs.cpp", "-O2"), bench.size(150)]),
    Workload("undefined-tensors", lambda bench: [bench.program("undefined_tensors.c", "-O3"), bench.size(1000)]),
    Workload("matrix-product", matrix_product),
    Workload(
        "undefined-int8", lambda bench: [bench.program("undefined_int8.c", "-O3"), bench.size(500)], in_means=False
    ),
    Workload("idle", lambda bench: [bench.program("large_block.c", "-O2"), "1", "0"], in_means=False),
    Workload("4GiB-sparse", lambda bench: [bench.program("large_block.c", "-O2"), "4096", "1"], in_means=False),
    Workload("1GiB-written", lambda bench: [bench.program("large_block.c", "-O2"), "1024", "1024"], in_means=False),
    Workload("torch", lambda bench: [bench.torch_python, str(PROGRAMS / "forward_pass.py")], in_means=False),
]
