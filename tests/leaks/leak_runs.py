"""Runs programs with --check=leaks and under Memcheck, and reads what the two say of leaks."""

import re
from pathlib import Path

from harness import compile_program, run_command, run_tool, valgrind

STEPS = Path(__file__).parent / "programs/steps.cpp"
KINDS = {
    "definite": "Leak_DefinitelyLost",
    "indirect": "Leak_IndirectlyLost",
    "possible": "Leak_PossiblyLost",
    "reachable": "Leak_StillReachable",
}
EVERY_KIND = ["--show-leak-kinds=all", "--errors-for-leak-kinds=all"]


def run_steps(*steps, options=(), **keywords):
    return run_tool(compile_program(STEPS), *steps, options=["--check=leaks", *options], **keywords)


def run_memcheck(*command, options=(), **keywords):
    """With its heap above 4 GiB, or on a busy machine it may take the loader's count of cycles for a pointer."""
    usual = ["--leak-check=full", "--num-callers=30", "--aspace-minaddr=0x100000000"]
    return run_command(valgrind(), *usual, *options, *command, **keywords)


def suppressions(folder, *entries):
    path = folder / "leaks.supp"
    path.write_text("".join(entry if "{" in entry else f"{{\nentry\n{entry}\n}}\n" for entry in entries))
    return f"--suppressions={path}"


def headlines(run):
    """Those of the loss records, without their numbers."""
    return re.findall(r"(?m)^==\d+== (.* blocks are .*) in loss record", run.stderr)


def summaries(run):
    """The lines of the heap, leak and error summaries."""
    return re.findall(r"(?m)^==\d+== ((?:\w+ SUMMARY:.*| +[\w ]+: (?:[\d,]+ .*)?|All heap .*))$", run.stderr)


def totals(run):
    """The bytes and blocks of the last summary in a log, such as {"definitely lost": (16, 1)}."""
    lines = re.findall(r"(?m)^==\d+== +(\w+ lost): ([\d,]+) bytes in ([\d,]+) blocks", run.stderr)
    assert lines or "no leaks are possible" in run.stderr, run.stderr
    found = {kind: (int(size.replace(",", "")), int(count.replace(",", ""))) for kind, size, count in lines}
    return {kind: found.get(kind, (0, 0)) for kind in ("definitely lost", "indirectly lost")}
