"""The programs whose findings are stored, and how each is built and started."""

import re
import sys
from functools import cache
from pathlib import Path

from harness import BUILDS, ROOT, compile_program, require_program, run_command

PROGRAMS = Path(__file__).parent / "programs"
STORED = Path(__file__).parent / "0.1.0"

SUBJECTS = [
    *(f"ordinary-{build}" for build in BUILDS),
    *(f"objects-{build}" for build in BUILDS),
    "without_lines-gcc-O0",
    "fortran",
    "rust",
    "numpy",
]


def library_of(source, build):
    stated = re.search(r"(?m)^// flags: (.*)", source.read_text())
    return compile_program(source, build=build, flags=["-shared", "-fPIC", *(stated[1].split() if stated else [])])


def compile_with(compiler, source, *flags):
    output = ROOT / "build/test-programs/release" / source.stem
    output.parent.mkdir(parents=True, exist_ok=True)
    run_command(require_program(compiler), "-g", *flags, source, "-o", output, cwd=output.parent)
    return output


@cache
def command_of(subject):
    name, _, build = subject.partition("-")
    if name in ("ordinary", "without_lines"):
        return [compile_program(PROGRAMS / "ordinary.c", build=build, flags=["-g0"] * (name == "without_lines"))]
    if name == "numpy":
        return [sys.executable, PROGRAMS / "arrays.py"]
    if name == "rust":
        return [compile_with("rustc", PROGRAMS / "rust_spare_capacity.rs")]
    if name == "fortran":
        sources = sorted(PROGRAMS.glob("objects/*.f90"))
        libraries = [compile_with("gfortran", source, "-cpp", "-shared", "-fPIC") for source in sources]
    else:
        libraries = [library_of(source, build) for source in sorted(PROGRAMS.glob("objects/*.cpp"))]
    return [compile_program(PROGRAMS / "run_mains.c", flags=["-ldl"]), *libraries]
