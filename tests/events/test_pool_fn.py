"""--pool-fn makes what a function returns fresh."""

from pathlib import Path

import pytest

from harness import BUILDS, compile_program, marked, run_tool

SOURCE = Path(__file__).parent / "programs/pools.cpp"
OPTIONS = ["--pool-fn=memory::Arena::take:2", "--pool-fn=slab_*:0", "--pool-fn=late_size:6", "--pool-fn=misspelt:0"]
SIZES = {"member": 16, "wildcard": 8, "stack argument": 24}


@pytest.fixture(scope="module", params=BUILDS)
def run(request):
    return run_tool(compile_program(SOURCE, build=request.param), options=OPTIONS)


@pytest.mark.parametrize("name", SIZES)
def test_the_block_is_the_origin(run, name):
    finding = run.finding_at(marked(SOURCE, f"USE {name}"))
    assert finding.origin_lines & marked(SOURCE, f"ORIGIN {name}")
    assert [finding.origin[key] for key in ["kind", "size", "offset"]] == ["pool", SIZES[name], SIZES[name] - 1]


def test_nothing_else_changes(run):
    assert len(run.findings) == len(SIZES)
    assert run.stdout.splitlines() == ["member", "past the block", "wildcard", "stack argument"]


def test_only_a_function_that_was_never_called_gets_a_warning(run):
    [warning] = [line for line in run.stderr.splitlines() if "had no effect" in line]
    assert "--pool-fn=misspelt:0" in warning
