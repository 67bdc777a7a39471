"""Findings across fork, vfork, posix_spawn and exec, and in programs that end badly."""

import json
import signal

import pytest

from harness import ROOT, SHARED_PROGRAMS, compile_program, marked, run_command, run_tool

SOURCE = SHARED_PROGRAMS / "processes.c"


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


@pytest.mark.parametrize("trace", ["no", "yes"])
@pytest.mark.parametrize("scenario", ["with_vfork", "with_posix_spawn"])
def test_a_child_that_borrows_its_parents_memory(program, scenario, trace, tmp_path):
    run = run_tool(program, scenario, program, "use", options=[f"--trace-children={trace}"])
    assert run.stdout == "done\ndone\n"
    parent = run.records[0]["pid"]
    in_parent = [finding["pid"] == parent for finding in run.findings]
    assert in_parent == [True, *[False] * (trace == "yes"), True, True], run.stderr
    on_heap = run.finding_at(marked(SOURCE, "USE kept on the heap"))
    assert on_heap.origin_lines & marked(SOURCE, "ORIGIN kept") and on_heap.origin["offset"] == 20
    assert run.finding_at(marked(SOURCE, "USE kept on the stack")).origin["variable"] == "locals"

    (tmp_path / "r.jsonl").write_text("".join(json.dumps(record) + "\n" for record in run.records))
    summary = run_command(ROOT / "scripts/report", tmp_path, status=1).stdout  # 2 would mean a lost record
    assert ("ran unchecked" in summary) == (trace == "no")


def test_a_child_of_vfork_is_checked(program):
    run = run_tool(program, "vfork_child_uses")
    assert run.findings == [run.finding_at(marked(SOURCE, "USE"))]
    assert run.findings[0]["pid"] != run.records[0]["pid"] and run.findings[0].origin["variable"] == "number"


def test_the_arguments_of_posix_spawn_are_checked(program):
    run = run_tool(program, "spawn_with_undefined_argument")
    [finding] = run.findings
    assert finding["kind"] == "SyscallParam" and "execve" in finding["headline"]
    assert finding.origin_lines & marked(SOURCE, "ORIGIN argument")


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
