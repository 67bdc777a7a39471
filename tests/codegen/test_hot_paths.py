"""Hot code runs as long paths with lazy registers. Neither the client nor the findings may show that."""

import re
from pathlib import Path

import pytest

from harness import compile_program, marked, require_cpu, run_command, run_tool, run_under_gdb

PROGRAMS = Path(__file__).parent / "programs"
LATE_GARBAGE = PROGRAMS / "late_garbage.c"


@pytest.mark.parametrize("option", ["--hot-after=3000", "--hot-after=1", "--check=bounds"])
def test_faults_changed_code_signals_and_threads_act_as_natively(option):
    program = compile_program(PROGRAMS / "hot_paths.c", build="gcc-O2", flags=["-pthread"])
    run = run_tool(program, options=[option, "--fair-sched=yes"], timeout=60)
    assert not run.findings, run.stderr
    assert run.stdout == run_command(program).stdout


@pytest.mark.parametrize("build", ["gcc-O0", "clang-O2"])
def test_garbage_that_comes_late_is_found_as_in_cold_code(build):
    program = compile_program(LATE_GARBAGE, build=build)
    run = run_tool(program)
    for name in ["weight", "price", "local"]:
        assert run.finding_at(marked(LATE_GARBAGE, f"USE {name}")).origin
    reference = run_tool(program, options=["--fast-code=no"])
    assert [each | {"pid": 0} for each in run.findings] == [each | {"pid": 0} for each in reference.findings]


def test_hot_code_is_translated_again():
    """Otherwise the tests above would not meet a path."""
    require_cpu("avx2", "fma", "bmi2", "abm")

    def discarded(runs):
        log = run_tool("true", options=[f"--hot-after={runs}", "--stats=yes"]).stderr
        return int(re.search(r"transtab: discarded +([\d,]+)", log)[1].replace(",", ""))

    assert discarded(2) > discarded(1_000_000) + 100


def test_gdb_stops_at_a_breakpoint_inside_a_path():
    script = [
        "break weight_of",
        "continue",
        "up",
        "print i",
        "kill",
    ]
    gdb, _ = run_under_gdb(compile_program(LATE_GARBAGE), options=["--vgdb-error=1"], script=script)
    assert "$1 = 19996" in gdb.stdout
