"""Searches that the program or gdb asks for, and Memcheck's options."""

import re

import pytest
from leak_runs import EVERY_KIND, STEPS, headlines, run_memcheck, run_steps, summaries, suppressions

from harness import compile_program, marked, run_tool, run_under_gdb, valgrind_version

FRAME = "272 (16 direct, 256 indirect) bytes in 1 blocks are definitely lost"
PIXELS = "256 bytes in 1 blocks are indirectly lost"
INSIDE = "50 bytes in 1 blocks are possibly lost"
NO_CIRCLE = "Memcheck:Leak\n...\nfun:*lose_circle*"
KEPT = "40 bytes in 1 blocks are still reachable"


def test_requests_print_and_count_as_in_memcheck():
    steps = [
        "full",
        "keep",
        "frame",
        "added",
        "counts",
        "inside",
        "frame",
        "7",
        "added",
        "free",
        "changed",
        "quick",
        "counts",
    ]
    run = run_steps(*steps, options=["--show-leak-kinds=all"], quiet=False)
    peer = run_memcheck(compile_program(STEPS), *steps, options=["--show-leak-kinds=all"])
    assert "0 (-40) bytes in 0 (-1) blocks are still reachable" in headlines(run)
    assert "40 (+40) bytes in 1 (+1) blocks are still reachable" in headlines(run)
    # In these modes Memcheck 3.27 leaves out a loss record that is wholly new.
    is_new = re.compile(r"([\d,]+) \(\+\1\)").match if valgrind_version() >= (3, 27) else lambda line: False
    assert [line for line in headlines(run) if not is_new(line)] == headlines(peer)
    assert len(summaries(run)) > 30
    assert summaries(run) == summaries(peer)
    assert run.stdout.startswith("lost 272/2 possible 0/0 suppressed 0/0 errors 1\n")
    assert run.stdout == peer.stdout


def test_new_shows_only_records_that_were_not_there():
    run = run_steps("frame", "quick", "frame", "5", "new", options=["--leak-check=no"])
    assert headlines(run) == ["20 (+20) bytes in 1 (+1) blocks are definitely lost"]


def test_a_leak_that_two_searches_find_is_one_finding():
    run = run_steps("frame", "full")
    [finding] = run.findings
    assert headlines(run) == [FRAME, FRAME]
    assert run.records_of("summary")[0]["uses"] == {finding["fingerprint"]: 2}


def test_wrong_requests_get_warnings():
    run = run_steps("wrong")
    run.assert_clean()
    assert "a leak check was ignored" in run.stderr and "cannot be written to 0x8" in run.stderr


@pytest.mark.parametrize(
    ("options", "shown", "errors"),
    [
        ("", [INSIDE, FRAME], ["Leak_PossiblyLost", "Leak_DefinitelyLost"]),
        ("--leak-check=summary", [], []),
        ("--show-reachable=yes --errors-for-leak-kinds=none", [KEPT, INSIDE, PIXELS, FRAME], []),
        ("--show-possibly-lost=no --errors-for-leak-kinds=indirect", [FRAME], ["Leak_IndirectlyLost"]),
    ],
)
def test_what_is_shown_and_what_is_an_error(options, shown, errors):
    options = ["--error-exitcode=9", *options.split()]
    run = run_steps("frame", "keep", "inside", options=options, status=9 if errors else 0)
    assert headlines(run) == shown
    assert [finding["kind"] for finding in run.findings] == errors
    [summary] = run.records_of("leak_summary")
    sizes = [summary[kind]["bytes"] for kind in ("definite", "indirect", "possible", "reachable", "suppressed")]
    assert sizes == [16, 256, 50, 40, 0]


def test_the_program_can_change_the_options():
    run = run_steps("frame", "--show-leak-kinds=indirect", "--show-leak-kinds=lost")
    assert headlines(run) == [PIXELS]
    assert "The value must be all, none, or a list of definite" in run.stderr


@pytest.mark.parametrize(("resolution", "n_records"), [("low", 1), ("high", 2)])
def test_resolution(resolution, n_records):
    assert len(headlines(run_steps("frame", "other frame", options=[f"--leak-resolution={resolution}"]))) == n_records


def test_a_malformed_list_is_refused():
    run = run_tool("true", options=["--show-leak-kinds=lost", "--check=leaks"], status=1)
    assert "--show-leak-kinds=lost" in run.stderr and "a list of definite" in run.stderr


def test_memchecks_flags_alone_do_nothing():
    options = ["--leak-check=full", "--error-exitcode=9", *EVERY_KIND, "--leak-check-heuristics=what"]
    run = run_tool(compile_program(STEPS), "frame", "full", "counts", "leak_check", options=options, quiet=False)
    run.assert_clean()
    assert run.stdout == "lost 0/0 possible 0/0 suppressed 0/0 errors 0\n"
    assert "add --check=leaks" in run.stderr
    assert "LEAK SUMMARY" not in run.stderr and "HEAP SUMMARY" not in run.stderr
    assert [record["record"] for record in run.records] == ["run", "summary"]


def test_a_clean_quiet_run_prints_nothing():
    assert run_steps(options=["--leak-check=full", *EVERY_KIND]).stderr == ""


def test_the_tree_has_memchecks_columns_and_totals(tmp_path):
    def table(run_program):
        options = ["--xtree-leak=yes", f"--xtree-leak-file={tmp_path}/tree", suppressions(tmp_path, NO_CIRCLE)]
        run = run_program("frame", "keep", "inside", "quick", "frame", "circle", "free", options=options)
        assert headlines(run) == []
        lines = (tmp_path / "tree").read_text().splitlines()
        return [line.split() for line in lines if line.startswith(("events:", "totals:"))]

    ours, peers = (
        table(run_steps),
        table(lambda *steps, options: run_memcheck(compile_program(STEPS), *steps, options=options)),
    )
    assert ours[1][1:10] == ["0", "50", "512", "544", "512", "0", "1", "2", "2"]
    assert ours == peers


def test_blocks_and_the_pointers_to_them_are_listed():
    commands = ["block_list 1", "leak_check summary", "block_list 1..2", "block_list 3 limited 1", "block_list 2..x"]
    run = run_steps("frame", "frame", "keep", "points", *commands, options=["--leak-check=no"])
    [(file, frame_line)], [(_, kept_line)] = marked(STEPS, "frame"), marked(STEPS, "kept")
    assert re.search(r"points at 0x\w+: byte 0 of .*kept", run.stderr)
    assert f"Loss record 1: still reachable, from {file}:{kept_line}" in run.stderr
    assert f"Loss record 3: definitely lost, from {file}:{frame_line}" in run.stderr
    assert re.findall(r"(?m)^0x\w+\[(\d+)\]$", run.stderr) == ["40", "256", "256", "16"]
    assert re.findall(r"FIRST..LAST. The last search had (\d+)", run.stderr) == ["4"]
    assert run.stderr.count("no search yet") == 1


def test_gdb():
    [(file, line)] = marked(STEPS, "kept")
    script = [
        f"break {file}:{line}",
        "continue",
        "monitor leak_check",
        "monitor leak_check",
        "monitor leak_check full kinds indirect,possible any limited 1",
        "monitor leak_check kinds lost",
        "continue",
    ]
    options = ["--check=leaks", "--leak-check=no", "--vgdb-error=0", "--error-exitcode=9"]
    gdb, status = run_under_gdb(compile_program(STEPS), "frame", "inside", "keep", options=options, script=script)
    assert status == 0
    assert headlines(gdb) == [
        "50 (+50) bytes in 1 (+1) blocks are possibly lost",
        "272 (+272) (16 (+16) direct, 256 (+256) indirect) bytes in 1 (+1) blocks are definitely lost",
        PIXELS,
    ]
    assert "of type Frame" in gdb.stderr
    assert gdb.stderr.count("LEAK SUMMARY") == 3
    assert "Expected all, none, or a list of definite" in gdb.stderr
