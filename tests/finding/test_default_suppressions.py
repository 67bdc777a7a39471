"""undefgrind.supp hides RE2's deliberate reads, with and without its symbols, and nothing of its caller's."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool

SOURCE = Path(__file__).parent / "programs/re2_user.cpp"
LINKS = {"stripped": ["-lre2"], "static": ["-l:libre2.a", "-pthread"]}


@pytest.fixture(scope="module", params=LINKS)
def program(request):
    return compile_program(SOURCE, flags=LINKS[request.param])


def allocating_lines(run):
    """For each finding, the line of the test program that called operator new; None if RE2 called it."""
    callers = [finding.origin["stack"][1] for finding in run.findings]
    return {(SOURCE.name, frame["line"]) if frame.get("file", "").endswith(SOURCE.name) else None for frame in callers}


def test_only_the_callers_bugs_show(program):
    run = run_tool(program, options=["--show-unused-suppressions=yes"])
    assert run.stdout == "1111\n"
    assert allocating_lines(run) == marked(SOURCE, "ORIGIN text") | marked(SOURCE, "ORIGIN pattern"), run.stderr
    assert "Unused suppression" not in run.stderr


def test_they_can_be_turned_off(program):
    assert None in allocating_lines(run_tool(program, options=["--default-suppressions=no"]))
