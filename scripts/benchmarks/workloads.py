"""What scripts/bench runs. At scale 1, most workloads take about a quarter of a second natively."""

import os
import random
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msan

PROGRAMS = Path(__file__).parent / "programs"

Command = list[str]


@dataclass
class Bench:
    """Makes the programs and inputs of workloads, and keeps them in `folder`."""

    folder: Path
    scale: float
    torch_python: str
    sources: Path | None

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
    in_means: bool = False
    recipe: msan.Recipe | None = None  # for a program whose source the user has downloaded
    own_source: str = ""  # for one in PROGRAMS

    @property
    def needs_torch(self) -> bool:
        return "torch" in self.name

    def msan_program(self, bench: Bench) -> str | None:
        """The same program, built with MemorySanitizer, if it can be."""
        program = bench.folder / f"{self.name}-msan"
        if self.own_source:
            msan.Recipe([self.own_source], ["-O3"]).build(PROGRAMS, program)
        elif self.recipe and bench.sources:
            self.recipe.build(bench.sources, program)
        else:
            return None
        return str(program)


def own_c_program(name: str, source: str, usual_size: int) -> Workload:
    return Workload(name, lambda bench: [bench.program(source, "-O3"), bench.size(usual_size)], own_source=source)


def sqlite(bench: Bench) -> Command:
    return ["sqlite3", ":memory:", f".parameter set @rows {bench.size(50_000)}", f".read '{PROGRAMS}/orders.sql'"]


def python(bench: Bench) -> Command:
    system_python = shutil.which("python3", path=os.defpath) or sys.executable
    return [system_python, str(PROGRAMS / "records.py"), bench.size(15_000)]


def matrix_product(bench: Bench) -> Command:
    """Small, because Valgrind 3.19 computes FMA a thousand times more slowly than the CPU."""
    eigen = subprocess.check_output(["pkg-config", "--cflags", "eigen3"], text=True).split()
    return [bench.program("matrix_product.cpp", "-O2", "-mavx2", "-mfma", "-DNDEBUG", *eigen), bench.size(8)]


def zstd(bench: Bench) -> Command:
    return ["zstd", "-12", "--single-thread", "--no-asyncio", "-c", bench.text(900_000)]


def containers(level: str, usual_size: int) -> Workload:
    return Workload(
        f"stl{level}", lambda bench: [bench.program("containers.cpp", level), bench.size(usual_size)], in_means=True
    )


WORKLOADS = [
    Workload("xz", lambda bench: ["xz", "-T1", "-c", bench.text(100_000)], in_means=True),
    Workload("zstd", zstd, in_means=True, recipe=msan.ZSTD),
    Workload("sqlite3", sqlite, in_means=True),
    Workload("python3", python, in_means=True),
    Workload("perl", lambda bench: ["perl", str(PROGRAMS / "words.pl"), bench.size(40)], in_means=True),
    containers("-O0", 5),
    containers("-O2", 25),
    Workload(
        "padded-structs", lambda bench: [bench.program("padded_structs.cpp", "-O2"), bench.size(150)], in_means=True
    ),
    Workload("lua", lambda bench: ["lua5.4", str(PROGRAMS / "tables.lua"), bench.size(60)], recipe=msan.LUA),
    Workload("bzip2", lambda bench: ["bzip2", "-c", bench.text(450_000)]),
    own_c_program("undefined-tensors", "undefined_tensors.c", 1000),
    own_c_program("undefined-int8", "undefined_int8.c", 500),
    Workload("matrix-product", matrix_product),
    Workload("idle", lambda bench: [bench.program("large_block.c", "-O2"), "1", "0"]),
    Workload("4GiB-sparse", lambda bench: [bench.program("large_block.c", "-O2"), "4096", "1"]),
    Workload("1GiB-written", lambda bench: [bench.program("large_block.c", "-O2"), "1024", "1024"]),
    Workload("import-torch", lambda bench: [bench.torch_python, "-c", "import torch"]),
    Workload("torch", lambda bench: [bench.torch_python, str(PROGRAMS / "forward_pass.py")]),
]
