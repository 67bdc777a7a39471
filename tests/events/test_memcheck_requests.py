"""Libraries that are annotated for Memcheck need no change."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool

SOURCE = Path(__file__).parent / "programs/memcheck_requests.c"


@pytest.fixture(scope="module")
def run():
    return run_tool(compile_program(SOURCE))


def test_requests_have_their_effects_and_results(run):
    assert run.stdout == "done\n"
    kinds = [finding["kind"] for finding in run.findings]
    assert kinds == ["ClientCheck", "UninitCondition", "UninitCondition", "InvalidFree", "UninitCondition"]


@pytest.mark.parametrize(("name", "offset"), [("check", 2), ("bit", 1), ("custom", 17), ("pool", 21)])
def test_the_request_is_the_origin(run, name, offset):
    finding = run.finding_at(marked(SOURCE, f"USE {name}"))
    assert finding.origin_lines & marked(SOURCE, f"ORIGIN {name}")
    assert finding.origin["offset"] == offset


def test_wild_requests_are_refused():
    assert run_tool(compile_program(SOURCE), "wild", timeout=60).stdout == "done\n"
