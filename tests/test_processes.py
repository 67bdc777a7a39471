"""Findings across fork and exec, and in programs that end badly."""

import signal
from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool

SOURCE = Path(__file__).parent / "programs/processes.c"


@pytest.fixture(scope="module")
def program():
    return compile_program(SOURCE)


def test_a_child_inherits_undefined_memory(program):
    run = run_tool(program, "child_uses")
    [finding] = run.findings
    assert finding["pid"] != run.records[0]["pid"]
    assert finding.use_lines & marked(SOURCE, "USE inherited")
    assert finding.origin_lines & marked(SOURCE, "ORIGIN inherited")
    assert finding.origin["offset"] == 20
    assert len(run.records_of("summary")) == 2


@pytest.mark.parametrize(("trace", "findings"), [("no", 1), ("yes", 2)])
def test_exec(program, trace, findings):
    run = run_tool(program, "exec", program, "use", options=[f"--trace-children={trace}"])
    assert run.stdout == "done\n"
    assert len(run.findings_at(marked(SOURCE, "USE"))) == len(run.findings) == findings
    assert run.records[-1]["record"] == "summary"


def test_a_shells_children_are_traced(program):
    run = run_tool("sh", "-c", '"$0" nothing | "$0" use', program, options=["--trace-children=yes"], status=None)
    assert run.findings == [run.finding_at(marked(SOURCE, "USE"))]


@pytest.mark.parametrize("scenario", ["crash", "recurse"])
def test_a_crash_keeps_its_findings(program, scenario, tmp_path):
    run = run_tool(program, scenario, status=-signal.SIGSEGV, cwd=tmp_path)
    assert run.findings == [run.finding_at(marked(SOURCE, "USE"))]
    assert run.records[-1]["record"] == "summary"


def test_a_killed_client_keeps_its_findings_and_has_no_summary(program):
    run = run_tool(program, "get_killed", status=-signal.SIGKILL)
    killed = run.finding_at(marked(SOURCE, "USE"))["pid"]
    assert killed not in [summary["pid"] for summary in run.records_of("summary")]


def test_the_client_cannot_close_the_report(program):
    run = run_tool(program, "close_everything")
    assert run.finding_at(marked(SOURCE, "USE")).origin["size"] == 4
    assert run.records[-1]["record"] == "summary"


@pytest.mark.parametrize(("scenario", "status"), [("use", 42), ("nothing", 0)])
def test_error_exitcode(program, scenario, status):
    assert run_tool(program, scenario, options=["--error-exitcode=42"], status=None).returncode == status
