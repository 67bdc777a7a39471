"""Mapped memory can still fault. The tool survives its own accesses there, and the client gets its own faults."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_command, run_tool

SOURCE = Path(__file__).parent / "programs/faulting_memory.c"
NO_GUARD_PAGES = 77


@pytest.fixture(scope="module")
def program():
    return compile_program(SOURCE, build="gcc-O2")


@pytest.fixture(scope="module", params=["file", "guard"])
def hole(request, program):
    if run_command(program, "endless_path", request.param, status=None).returncode == NO_GUARD_PAGES:
        pytest.skip("the kernel has no guard pages")
    return request.param


def test_looking_ahead(program, hole):
    run = run_tool(program, "untaken_sides", hole)
    assert run.findings_at(marked(SOURCE, "USE"))
    assert run.stdout == "done\n"


def test_requests_are_refused(program, hole):
    run_tool(program, "requests", hole).assert_clean()


@pytest.mark.parametrize("scenario", ["endless_path", "unwinding", "resumed_move", "resumed_fill"])
def test_as_native(program, hole, scenario):
    run = run_tool(program, scenario, hole)
    assert run.stdout == run_command(program, scenario, hole).stdout
    run.assert_clean()
