"""Rebuilds the workloads that are written in C with MemorySanitizer and its origins.

The others would need the C++ library, or a dozen more libraries, rebuilt too.
"""

import subprocess
from dataclasses import dataclass
from pathlib import Path

COMPILER = ["clang", "-g", "-w", "-fsanitize=memory", "-fsanitize-memory-track-origins"]


@dataclass
class Recipe:
    """How to build a program from a source tree. `files` are patterns, and `left_out` the names of some matches."""

    files: list[str]
    flags: list[str]
    left_out: tuple[str, ...] = ()

    def build(self, folder: Path, program: Path) -> None:
        files = [file for pattern in self.files for file in folder.glob(pattern) if file.name not in self.left_out]
        if not files:
            raise RuntimeError(f"{folder} has no {self.files[0]}")
        if program.exists() and program.stat().st_mtime >= max(file.stat().st_mtime for file in files):
            return
        if subprocess.run([*COMPILER, *files, *self.flags, "-o", program], check=False).returncode != 0:
            raise RuntimeError(f"cannot build {program.name} from {folder}; it needs clang's sanitiser runtime")


LUA = Recipe(["lua*/src/*.c"], ["-O2", "-DLUA_USE_POSIX", "-lm"], left_out=("luac.c",))
ZSTD = Recipe(
    ["*zstd*/programs/*.c", "*zstd*/lib/common/*.c", "*zstd*/lib/*compress/*.c"],
    ["-O2", "-DZSTD_DISABLE_ASM", "-DZSTD_NOBENCH", "-DZSTD_NODICT", "-DZSTD_NOTRACE"],
    left_out=("benchfn.c", "benchzstd.c", "datagen.c", "dibio.c", "lorem.c", "zstdcli_trace.c"),
)
