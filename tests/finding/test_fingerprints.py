"""A new bug never takes over a known one's fingerprint, and a known one stays known when the code around it changes."""

import json
import os
import sys

import pytest

from harness import ROOT, compile_program, run_command, run_tool

SIBLINGS = ROOT / "tests/finding/programs/siblings.cpp"


def fingerprints(*command):
    return [finding["fingerprint"] for finding in run_tool(*command).findings]


@pytest.mark.parametrize("build", ["gcc-O0", pytest.param("clang-O0", marks=pytest.mark.slow)])
def test_siblings_differ_whichever_runs_first_and_survive_moved_lines(build, tmp_path):
    program = compile_program(SIBLINGS, build=build)
    first, second = fingerprints(program, "0"), fingerprints(program, "1")
    assert len({*first, *second}) == 12
    moved = tmp_path / SIBLINGS.name
    moved.write_text(SIBLINGS.read_text().replace("\n", "\n\n"))
    assert fingerprints(compile_program(moved, build=build), "10") == second + first


CALLS = {"old": "malloc(sizeof *job)", "new": "malloc(sizeof(struct job))", "third": "malloc(8)"}


def program_with(folder, *calls, flags=()):
    """Its argument chooses which of the calls allocates the job."""
    source = folder / "jobs.c"
    source.write_text(
        "#include <stdlib.h>\nstruct job { int id, retries; };\nint main(int argc, char **argv) {\nstruct job *job;\n"
        + "".join(f"if (argv[1][0] == '{call[0]}') job = {CALLS[call]};\n" for call in calls)
        + "if (job->retries == 3) abort();\n}\n"
    )
    return compile_program(source, flags=flags)


@pytest.mark.parametrize("flags", [["-g0"], ["-g0", "-s"]])
def test_siblings_differ_without_debug_information(flags, tmp_path):
    program = program_with(tmp_path, "old", "new", flags=flags)
    assert len({*fingerprints(program, "old"), *fingerprints(program, "new")}) == 2


def compare(folder, program, argument, *options):
    report = folder / "report.jsonl"
    report.write_text("".join(json.dumps(record) + "\n" for record in run_tool(program, argument).records))
    command = [ROOT / "scripts/report", report, "--baseline", folder / "baseline.json", *options]
    return run_command(*command, status=None).returncode


@pytest.mark.parametrize("before", [["old"], ["old", "third"]])
def test_a_call_inserted_before_a_known_one_is_new_and_that_stays_known(before, tmp_path):
    assert compare(tmp_path, program_with(tmp_path, *before), "old", "--update-baseline") == 0
    program = program_with(tmp_path, "new", "old")
    assert [compare(tmp_path, program, argument) for argument in ("new", "old")] == [1, 0]


def test_a_source_that_is_newer_than_the_program_is_not_trusted(tmp_path):
    program = program_with(tmp_path, "old", "new")
    [fresh] = run_tool(program, "old").findings
    os.utime(tmp_path / "jobs.c", (0, program.stat().st_mtime + 10))
    [stale] = run_tool(program, "old").findings
    assert (len(fresh["text_fingerprints"]), stale["text_fingerprints"]) == (2, [])
    assert fresh["fingerprint"] == stale["fingerprint"]


PYTHON = """import sys, ctypes
libc = ctypes.CDLL(None)
libc.malloc.restype = ctypes.c_void_p
def run(side):
    if side == "0":
        block = libc.malloc(8)
    else:
        block = libc.malloc(8)
    libc.write(1, ctypes.c_void_p(block), 8)
for side in sys.argv[1]:
    run(side)
"""


@pytest.mark.slow
def test_identical_python_lines_differ(tmp_path):
    script = tmp_path / "blocks.py"
    script.write_text(PYTHON)
    forwards = fingerprints(sys.executable, "-S", script, "01")
    script.write_text(PYTHON.replace("\n", "\n\n"))
    assert len(set(forwards)) == 2 and fingerprints(sys.executable, "-S", script, "10") == forwards[::-1]
