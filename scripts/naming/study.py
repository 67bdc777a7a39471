"""Forgets one member in each class of planted/, and counts how the findings name it."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PLANTED = Path(__file__).parent / "planted"
LIBRARIES = {"containers": [], "eigen": ["eigen3"], "gtest": ["gtest_main"]}
BUILDS = [("g++", "-O0"), ("g++", "-O2"), ("clang++", "-O0"), ("clang++", "-O2")]
OUTCOMES = ["named", "probably", "unnamed", "wrong", "not found"]

Finding = dict[str, Any]


def planted_members(source: Path) -> Iterator[tuple[str, str]]:
    owner = ""
    for line in source.read_text().splitlines():
        if match := re.match(r"(?:template <.*?> )?(?:struct|class) (\w+)", line):
            owner = match[1]
        elif match := re.search(r"(\w+) FORGET\(", line):
            yield owner, match[1]


def findings_of(launcher: str, name: str, build: tuple[str, str], folder: Path) -> list[Finding]:
    flags = []
    if LIBRARIES[name]:
        flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", *LIBRARIES[name]], text=True).split()
    program, report = folder / name, folder / "report.jsonl"
    source = PLANTED / f"{name}.cpp"
    subprocess.run([*build, "-g", "-w", "-std=c++17", "-DPLANT", source, *flags, "-pthread", "-o", program], check=True)
    subprocess.run([launcher, "--num-callers=50", f"--report-file={report}", program], capture_output=True)
    return [record for record in map(json.loads, report.read_text().splitlines()) if record["record"] == "finding"]


def outcome(findings: list[Finding], owner: str, member: str) -> str:
    """The worst among the findings that the class's own function ran into."""
    results = set()
    for finding in findings:
        if not any(re.search(rf"study_{owner}(\b|_)", frame.get("function", "")) for frame in finding["use"]["stack"]):
            continue
        origin = finding.get("origin", {})
        if re.fullmatch(rf"{owner}(<.*>)?::{member}", origin.get("field", "")):
            results.add("named" if origin.get("certain", True) else "probably")
        else:
            results.add("wrong" if "field" in origin or origin.get("padding") else "unnamed")
    return max(results, key=OUTCOMES.index, default="not found")


def print_row(label: str, cells: list[str]) -> None:
    print(f"| {label:12} |", *(f"{cell:>9} |" for cell in cells), flush=True)


def main(launcher: str) -> None:
    totals: Counter[str] = Counter()
    print_row("Build", OUTCOMES)
    print_row("-" * 12, ["-" * 8 + ":"] * len(OUTCOMES))
    for build in BUILDS:
        counts: Counter[str] = Counter()
        for name in LIBRARIES:
            with tempfile.TemporaryDirectory() as folder:
                findings = findings_of(launcher, name, build, Path(folder))
            for owner, member in planted_members(PLANTED / f"{name}.cpp"):
                result = outcome(findings, owner, member)
                counts[result] += 1
                if result != "named":
                    print(f"{' '.join(build)}: {owner}::{member}: {result}", file=sys.stderr)
        print_row(" ".join(build), [str(counts[result]) for result in OUTCOMES])
        totals += counts
    print_row("Share", [f"{totals[result] / totals.total():.0%}" for result in OUTCOMES])


if __name__ == "__main__":
    main(sys.argv[1])
