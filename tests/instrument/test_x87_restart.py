"""A restart after a failed guard must not lose the x87 registers."""

from pathlib import Path

from harness import compile_program, run_tool


def test_a_value_on_the_x87_stack_survives_an_undefined_load():
    run = run_tool(compile_program(Path(__file__).parent / "programs/x87_restart.c"))
    run.assert_clean()
    assert run.stdout == "1\n"
