"""undefgrind.supp hides RE2's deliberate reads, with and without its symbols, and nothing of its caller's."""

from pathlib import Path

import pytest

from harness import compile_program, run_tool

SOURCE = Path(__file__).parent / "programs/re2_user.cpp"
LINKS = {"shared": ["-lre2"], "static": ["-l:libre2.a"], "static-stripped": ["-l:libre2.a", "-s", "-DEMBEDDED"]}


@pytest.fixture(scope="module", params=LINKS)
def program(request):
    return compile_program(SOURCE, flags=LINKS[request.param])


def block_sizes(run):
    """The program's own blocks have 3 and 9 bytes. RE2's sets are arrays of int."""
    return {finding.origin["size"] for finding in run.findings}


def test_only_the_callers_bugs_show(program):
    run = run_tool(program, options=["--show-unused-suppressions=yes"])
    assert run.stdout == "111\n"
    assert block_sizes(run) == {3, 9}, run.stderr
    assert "Unused suppression" not in run.stderr


def test_they_can_be_turned_off(program):
    assert block_sizes(run_tool(program, options=["--default-suppressions=no"])) > {3, 9}
