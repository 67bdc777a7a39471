"""Limits that are meant for the client bind the client, and leave the tool alone."""

from pathlib import Path

import pytest

from harness import compile_program, launcher, marked, run_command, run_tool

SOURCE = Path(__file__).parent / "programs/resource_limits.c"


@pytest.fixture(scope="module")
def program():
    return compile_program(SOURCE)


@pytest.mark.parametrize(
    ("scenario", "options"),
    [("address_space", []), ("file_size", []), ("execute", []), ("execute", ["--trace-children=yes"])],
)
def test_limits_that_the_client_sets(program, scenario, options):
    run = run_tool(program, scenario, options=options)
    assert run.stdout == run_command(program, scenario).stdout
    run.assert_clean()


def test_a_finding_is_still_named_and_written(program, tmp_path):
    run = run_tool(program, "finding_under_limits", options=[f"--log-file={tmp_path}/log"])
    assert run.finding_at(marked(SOURCE, "USE")).origin["field"] == "Job::retries"
    assert "Job::retries" in (tmp_path / "log").read_text()


@pytest.mark.parametrize("limits", ["ulimit -Sv 4000000; ulimit -Sd 2000000; ulimit -Sf 100", "ulimit -f 100"])
def test_limits_from_before_the_start(program, limits):
    shell = ["sh", "-c", f'{limits}; exec "$@"', "sh"]
    run = run_command(*shell, launcher(), "-q", program, "show")
    assert (run.stdout, run.stderr) == (run_command(*shell, program, "show").stdout, "")


def test_mlockall_leaves_the_shadow_unlocked(program):
    run_tool(program, "locking").assert_clean()
