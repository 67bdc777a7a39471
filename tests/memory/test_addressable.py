"""Memcheck's requests about addressability have their documented effects and results."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_command, run_tool, valgrind

SOURCE = Path(__file__).parent / "programs/addressable.c"

# Each bug's marker, the kind of its finding, and the kind of its origin.
BUGS = [
    ("beside the ignored range", "UninitCondition", "client"),
    ("no longer ignored", "UninitCondition", "freed"),
    ("resize to nothing", "InvalidFree", "pool"),
    ("trimmed", "UninitCondition", "freed"),
    ("freed with its chunk", "InvalidFree", "freed"),
    ("reused frame", "UninitCondition", "stack"),
    ("reused block", "UninitCondition", "heap"),
    ("reused chunk", "InvalidFree", "heap"),
]


@pytest.fixture(scope="module", params=["yes", "no"])
def run(request):
    return run_tool(compile_program(SOURCE), options=[f"--speculate={request.param}"])


def test_effects_and_results(run):
    assert run.stdout == "done\n"
    assert len(run.findings) == len(BUGS), run.stderr


def test_memcheck_agrees():
    assert run_command(valgrind(), "-q", compile_program(SOURCE), "peer").stdout == "done\n"


@pytest.mark.parametrize(("name", "kind", "origin"), BUGS)
def test_bug_shows_with_the_present_owner(run, name, kind, origin):
    finding = run.finding_at(marked(SOURCE, f"USE {name}"))
    assert (finding["kind"], finding.origin["kind"]) == (kind, origin)


def test_a_failed_check_says_why(run):
    assert "was marked as not addressable" in run.stderr
    assert "is outside every heap block" in run.stderr
