"""Times findings in a program with 100 MB of DWARF.

One unit that uses the standard library is linked many times, with its symbols made weak. The first finding is the worst
case: its class is only declared where it is used, and is defined in the last unit.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
TARGET_BYTES = 100_000_000
FIELDS = ["Record::first", "Record::second", "Local::late", "Local::late"]


def dwarf_bytes(path: Path) -> int:
    sections = subprocess.check_output(["size", "-A", path], text=True)
    return sum(map(int, re.findall(r"^\.debug_\w+ +(\d+)", sections, re.MULTILINE)))


def build(compiler: str, folder: Path) -> Path:
    def run(*command: str | Path) -> None:
        subprocess.run(command, check=True, cwd=folder)

    run(compiler, "-g", "-w", "-std=c++17", "-c", HERE / "filler.cpp", "-Dmain=filler_main", "-o", "one.o")
    defined = subprocess.check_output(["nm", "--defined-only", "one.o"], text=True, cwd=folder)
    (folder / "own").write_text("\n".join(re.findall(r" [TDB] (\S+)", defined)))
    run("objcopy", "--weaken-symbols=own", "one.o")
    run(compiler, "-g", "-w", "-c", HERE / "timed.cpp", "-o", "timed.o")
    run(compiler, "-g", "-w", "-c", HERE / "timed.cpp", "-DDEFINITION", "-o", "last.o")

    def link(copies: int) -> int:
        run(compiler, "timed.o", *["one.o"] * copies, "last.o", "-pthread", "-o", "large")
        return dwarf_bytes(folder / "large")

    each = link(2) - link(1)
    link(TARGET_BYTES // each + 1)
    return folder / "large"


def main(launcher: str) -> None:
    print("| Compiler | DWARF | First finding | Slowest later one |\n|---|--:|--:|--:|")
    for compiler in ["g++", "clang++"]:
        with tempfile.TemporaryDirectory() as name:
            program, report = build(compiler, Path(name)), Path(name) / "report.jsonl"
            run = subprocess.run([launcher, f"--report-file={report}", program], capture_output=True, check=True)
            records = map(json.loads, report.read_text().splitlines())
            fields = [record["origin"].get("field") for record in records if record["record"] == "finding"]
            if fields != FIELDS:
                sys.exit(f"the findings name {fields}")
            first, *later = map(float, run.stdout.split())
            print(
                f"| {compiler} | {dwarf_bytes(program) / 1e6:.0f} MB | {first:.2f} s | {max(later):.3f} s |", flush=True
            )


if __name__ == "__main__":
    main(sys.argv[1])
