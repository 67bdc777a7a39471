"""Prints CPU time and peak memory side by side, natively and under several tools.

Every run must print what the native one does, and undefgrind must find nothing.
"""

import argparse
import os
import re
import resource
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from workloads import WORKLOADS, Bench, Command, Workload

OURS = "undefgrind"
ALL_CHECKS = "bounds,leaks"
USUAL_TOOLS = ["native", "none", "memcheck", "origins", OURS]
# Each of these columns divides the cost of one tool by that of another.
RATIOS = {
    "x none": (OURS, "none"),
    "vs memcheck": ("memcheck", OURS),
    "vs origins": ("origins", OURS),
    "vs msan": ("msan", OURS),
    "vs other": ("other", OURS),
    "one job": ("memcheck", "one-job"),
}
# The same for every tool, so that each does the same work.
ENVIRONMENT = {
    "PYTHONMALLOC": "malloc",
    "PYTHONHASHSEED": "0",
    "PERL_HASH_SEED": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass
class Cost:
    seconds: float
    mebibytes: float


Row = dict[str, Cost]


def tool_prefixes(build_folder: Path, other: str) -> dict[str, Command]:
    prefix = subprocess.check_output(["pkg-config", "--variable=prefix", "valgrind"], text=True).strip()
    valgrind = [f"{prefix}/bin/valgrind", "-q"]
    undefgrind = [str(build_folder / "undefgrind-uninstalled"), "-q", "--error-exitcode=99"]
    return {
        "native": [],
        "none": [*valgrind, "--tool=none"],
        "memcheck": [*valgrind, "--leak-check=no"],
        "origins": [*valgrind, "--leak-check=no", "--track-origins=yes"],
        OURS: undefgrind,
        "one-job": [*undefgrind, f"--check={ALL_CHECKS}", "--errors-for-leak-kinds=none"],
        "lifetime": [*undefgrind, "--check=lifetime"],
        "speculate=no": [*undefgrind, "--speculate=no"],
        "other": [other, *undefgrind[1:]],
        "msan": [],
    }


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: Command) -> tuple[Cost, bytes]:
    """GNU time stands between, because a child of this process would start with its peak memory."""
    before = cpu_seconds_of_children()
    result = subprocess.run(
        ["/usr/bin/time", "--format=\n%M", *command],
        env=os.environ | ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if result.returncode:
        raise RuntimeError(f"{shlex.join(command)} failed:\n{result.stderr.decode(errors='replace')[-3000:]}")
    return Cost(cpu_seconds_of_children() - before, int(result.stderr.split()[-1]) / 1024), result.stdout


def measure(native: Command, commands: dict[str, Command], repeat: int) -> Row:
    """The tools take turns, so that a busy spell of the machine does not fall on one of them."""
    _, expected = run(native)
    costs: dict[str, list[Cost]] = {tool: [] for tool in commands}
    for _ in range(repeat):
        for tool, command in commands.items():
            cost, output = run(command)
            if output != expected:
                raise RuntimeError(f"{shlex.join(command)} does not print what a native run does")
            costs[tool].append(cost)
    return {tool: min(runs, key=lambda cost: cost.seconds) for tool, runs in costs.items()}


@dataclass
class Table:
    """A column for each tool, and one for each ratio between two of them. It is valid Markdown."""

    title: str
    quantity: Callable[[Cost], float]
    decimals: int
    tools: list[str]

    @property
    def ratios(self) -> dict[str, tuple[str, str]]:
        return {name: pair for name, pair in RATIOS.items() if set(pair) <= set(self.tools)}

    def print_cells(self, label: str, cells: list[str]) -> None:
        print(f"| {label:28} |", *(f"{cell:>12} |" for cell in cells), flush=True)

    def print_heading(self) -> None:
        names = [*self.tools, *self.ratios]
        print()
        self.print_cells(self.title, names)
        self.print_cells("-" * 28, ["-" * 11 + ":"] * len(names))

    def print_row(self, label: str, row: Row) -> None:
        values = {tool: self.quantity(cost) for tool, cost in row.items()}
        cells = [f"{values[tool]:.{self.decimals}f}" if tool in row else "" for tool in self.tools]
        ratios = [f"{values[a] / values[b]:.2f}x" if a in row and b in row else "" for a, b in self.ratios.values()]
        self.print_cells(label, cells + ratios)

    def print_means(self, rows: dict[str, Row]) -> None:
        timed = [rows[workload.name] for workload in WORKLOADS if workload.in_means and workload.name in rows]
        if len(timed) > 1:
            tools = [tool for tool in self.tools if all(tool in row for row in timed)]
            self.print_row("geometric mean", {tool: mean_cost([row[tool] for row in timed]) for tool in tools})


def mean_cost(costs: list[Cost]) -> Cost:
    return Cost(geometric_mean(cost.seconds for cost in costs), geometric_mean(cost.mebibytes for cost in costs))


def parse_arguments() -> argparse.Namespace:
    epilog = "workloads, with * for those in the mean: " + ", ".join(
        each.name + "*" * each.in_means for each in WORKLOADS
    )
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__, epilog=epilog)
    add = parser.add_argument
    add("--only", type=re.compile, default="", metavar="PATTERN", help="the workloads whose names match")
    more_tools = f"msan, one-job (--check={ALL_CHECKS}), lifetime, speculate=no and other"
    add("--tools", default=",".join(USUAL_TOOLS), help=f"default: %(default)s; there are also {more_tools}")
    add("--other", default="undefgrind", metavar="LAUNCHER", help="another build of undefgrind, for the tool other")
    add("--sources", type=Path, metavar="FOLDER", help="holds the unpacked releases of Lua and zstd, for the tool msan")
    add("--scale", type=float, default=1, help="multiplies the work, except for the large blocks and torch")
    add("--repeat", type=int, default=1, help="runs of each; the fastest counts")
    add("--torch", default="", metavar="PYTHON", help="an interpreter that has PyTorch, for the workloads that use it")
    add("--sparse-origins", action="store_true", help="run Memcheck with origins on 4GiB-sparse too: it takes 14 GiB")
    add("--commands", action="store_true", help="only print each workload's command, for a profiler")
    add("--build-folder", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    known = tool_prefixes(arguments.build_folder, arguments.other)
    if unknown := set(arguments.tools.split(",")) - known.keys():
        parser.error(f"no tool is called {', '.join(unknown)}; choose from {', '.join(known)}")
    if arguments.scale <= 0 or arguments.repeat < 1:
        parser.error("--scale and --repeat must be positive")
    arguments.prefixes = {tool: known[tool] for tool in arguments.tools.split(",")}
    arguments.workloads = [
        workload
        for workload in WORKLOADS
        if arguments.only.search(workload.name) and (arguments.torch or not workload.needs_torch)
    ]
    if not arguments.workloads:
        parser.error(f"no workload matches {arguments.only.pattern} (torch needs --torch)")
    return arguments


def commands_for(
    workload: Workload, native: Command, bench: Bench, arguments: argparse.Namespace
) -> dict[str, Command]:
    commands = {tool: prefix + native for tool, prefix in arguments.prefixes.items()}
    if workload.name == "4GiB-sparse" and not arguments.sparse_origins:
        commands.pop("origins", None)
    if commands.pop("msan", None) and (rebuilt := workload.msan_program(bench)):
        commands["msan"] = [rebuilt, *native[1:]]
    return commands


def main() -> int:
    arguments = parse_arguments()
    bench = Bench(arguments.build_folder.parent / "bench", arguments.scale, arguments.torch, arguments.sources)
    bench.folder.mkdir(exist_ok=True)
    if arguments.commands:
        for workload in arguments.workloads:
            print(shlex.join(workload.command(bench)))
        return 0

    print(f'{arguments.build_folder.name}, scale {arguments.scale:g}. "origins" is Memcheck with --track-origins=yes.')
    times = Table("CPU time, s", lambda cost: cost.seconds, 2, list(arguments.prefixes))
    print(*(f'"{name}" is {a} / {b}.' for name, (a, b) in times.ratios.items()))
    times.print_heading()
    rows, failures = {}, []
    for workload in arguments.workloads:
        try:
            native = workload.command(bench)
            rows[workload.name] = measure(native, commands_for(workload, native, bench, arguments), arguments.repeat)
            times.print_row(workload.name, rows[workload.name])
        except RuntimeError as error:
            times.print_cells(workload.name, ["failed"])
            failures.append(error)
    if not failures:
        times.print_means(rows)

    memory = Table("Peak memory, MiB", lambda cost: cost.mebibytes, 0, times.tools)
    memory.print_heading()
    for name, row in rows.items():
        memory.print_row(name, row)
    for failure in failures:
        print(f"\n{failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
