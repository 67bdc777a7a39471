"""The tool's own back end, and its FMA on whole vectors, compute what the processor does."""

from pathlib import Path

import pytest
from random_code import BranchingWriter, Writer, assembly

from harness import compile_program, require_cpu, run_command, run_tool, valgrind

DRIVER = Path(__file__).parent / "programs/random_code.c"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    require_cpu("avx2", "fma", "bmi2", "abm")
    source = tmp_path_factory.mktemp("random") / "functions.s"
    source.write_text(assembly(Writer(1), count=600, length=30))
    return compile_program(DRIVER, source, build="gcc-O2")


@pytest.mark.parametrize("option", ["--speculate=yes", "--speculate=no", "--hot-after=2"])
def test_random_instructions_give_their_native_results(program, option):
    run = run_tool(program, options=[option])
    run.assert_clean()
    assert run.stdout.splitlines() == run_command(program).stdout.splitlines()


@pytest.mark.parametrize("seed", [2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 9))])
def test_random_hot_paths_give_their_native_results(seed, tmp_path):
    require_cpu("avx2", "fma", "bmi2", "abm")
    source = tmp_path / "functions.s"
    source.write_text(assembly(BranchingWriter(seed), count=200, length=4))
    program = compile_program(DRIVER, source, build="gcc-O2")
    native = run_command(program).stdout.splitlines()
    for options in [["--hot-after=1"], ["--hot-after=3", "--check=bounds"]]:
        run = run_tool(program, options=options)
        run.assert_clean()
        assert run.stdout.splitlines() == native


def test_without_fast_code_they_give_valgrinds_results(program):
    """These are not always the native ones."""
    run = run_tool(program, options=["--fast-code=no"])
    run.assert_clean()
    assert run.stdout.splitlines() == run_command(valgrind(), "-q", "--tool=none", program).stdout.splitlines()


def test_the_option_changes_the_back_end():
    """Otherwise the tests that compare findings with and without it would compare one back end with itself."""
    require_cpu("avx2", "fma", "bmi2", "abm")

    def instructions_by_vex(value):
        log = run_tool(
            "true", options=[f"--fast-code={value}", "--trace-flags=00000001", "--trace-notbelow=1500"]
        ).stderr
        return log.count("(%rbp)")

    assert instructions_by_vex("no") > 2 * instructions_by_vex("yes")
