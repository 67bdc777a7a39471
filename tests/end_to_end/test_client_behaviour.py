"""A correct program does under the tool what it does natively, and gets no finding."""

from pathlib import Path

import pytest

from harness import SHARED_PROGRAMS, compile_program, marked, run_command, run_tool

MEMORY = Path(__file__).parent / "programs/client_memory.c"
CONTROL = SHARED_PROGRAMS / "client_control.cpp"

OF_MEMORY = ["hints", "fixed", "reservations", "remapping", "sharing", "generated_code", "allocator", "descriptors"]
OF_MEMORY += ["huge_reservations"]
OF_SIGNALS = ["faults", "resumed_faults", "timers", "alternate_stacks"]
OF_CONTROL = ["jumps", "exceptions", "fibers", "huge_frames", "threads", "forks", "libraries"]


def assert_as_native(*command, options=()):
    run = run_tool(*command, options=options)
    assert run.stdout == run_command(*command).stdout
    run.assert_clean()


@pytest.mark.parametrize("scenario", [*OF_MEMORY, pytest.param("many_large_blocks", marks=pytest.mark.slow)])
def test_address_space(scenario):
    assert_as_native(compile_program(MEMORY), scenario)


def test_the_client_cannot_disturb_shadow():
    run = run_tool(compile_program(MEMORY), "over_shadow")
    assert run.findings == [run.finding_at(marked(MEMORY, "USE"))]


@pytest.mark.parametrize("speculate", ["yes", pytest.param("no", marks=pytest.mark.slow)])
@pytest.mark.parametrize("scenario", OF_SIGNALS + OF_CONTROL)
def test_flow_of_control(scenario, speculate):
    program = compile_program(CONTROL, build="gcc-O2", flags=["-pthread"])
    assert_as_native(program, scenario, options=[f"--speculate={speculate}"])
