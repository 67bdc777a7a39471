"""A drop of the stack pointer marks new memory, but neither what was just popped nor what lies between two stacks."""

from pathlib import Path

import pytest

from harness import compile_program, run_tool

DEFINED = [
    "pop_unpop",
    "pop_store_unpop",
    "add_store_unpop",
    "pop_jump_unpop",
    "pop_branch_unpop",
    "pop_read_zone",
    "call_pop_unpop",
    "switch between blocks",
    "switch within static data",
    "switch within a block",
    "switch within a mapping",
]
UNDEFINED = [
    "beyond_the_popped",
    "zone_beyond_the_popped",
    "tail_call",
    "tail_call_without_symbol",
    "array on a mapped stack",
    "array on a heap stack",
    "array on the main stack",
    "array on a thread's stack",
    "array on a registered stack",
    "small array in a coroutine",
]


@pytest.mark.parametrize(("build", "speculate"), [("gcc-O0", "yes"), ("gcc-O2", "no"), ("clang-O2", "yes")])
def test_what_a_move_marks(build, speculate):
    flags = ["-pthread", "-fno-stack-protector", "-fno-stack-clash-protection"]
    program = compile_program(Path(__file__).parent / "programs/stack_moves.c", build=build, flags=flags)
    run = run_tool(program, options=[f"--speculate={speculate}"])
    run.assert_clean()
    states = dict(line.split(": ") for line in run.stdout.splitlines())
    assert states == dict.fromkeys(DEFINED, "defined") | dict.fromkeys(UNDEFINED, "undefined")
