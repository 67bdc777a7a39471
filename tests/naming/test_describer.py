"""The describer as a process: the client never notices it, and the run does not depend on it."""

import sys

import pytest
from naming_checks import PROGRAMS

from harness import ROOT, build_folder, compile_program, run_command, run_tool, valgrind

UNSEEN = PROGRAMS / "unseen.c"


@pytest.mark.parametrize("arguments", [[], ["adopt orphans"]])
def test_the_client_notices_nothing(arguments):
    run = run_tool(compile_program(UNSEEN), *arguments)
    assert [line[-1] for line in run.stdout.splitlines()] == ["1"] * 5, run.stdout
    assert [finding.origin["field"] for finding in run.findings] == ["pair::parents", "pair::childs", "pair::parents"]


def run_with_describer(folder, script, *command, timeout=""):
    """Runs the tool from a folder in which the describer is a shell script, or is missing."""
    for file in (build_folder() / "lib").iterdir():
        if file.name != "undefgrind-describe":
            (folder / file.name).symlink_to(file)
    if script:
        (folder / "undefgrind-describe").write_text(f"#!/bin/sh\n{script}\n")
        (folder / "undefgrind-describe").chmod(0o755)
    environment = {"VALGRIND_LIB": folder, "UNDEFGRIND_DESCRIBE_TIMEOUT": timeout}
    return run_command(valgrind(), "--tool=undefgrind", "-q", *command, env=environment)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (None, "cannot be started (No such file or directory)"),
        ("exit 1", "died"),
        ("echo this is no answer", "died"),
        ("exec /bin/sleep 100", "gave no answer in 1 s"),
    ],
)
def test_without_the_describer_the_log_says_why(script, reason, tmp_path):
    program = compile_program(PROGRAMS / "panel.cpp", PROGRAMS / "widget.cpp")
    run = run_with_describer(tmp_path, script, program, timeout="1")
    *restarts, line = [line for line in run.stderr.splitlines() if "undefgrind-describe" in line]
    assert "Reports give offsets in place of names" in line and reason in line
    assert all("It will be started again" in line for line in restarts)
    assert "Byte 29 of a 40-byte" in run.stderr
    assert "(panel.cpp:" in run.stderr


def test_a_report_without_names_is_incomplete_and_changes_no_baseline(tmp_path):
    report, baseline = tmp_path / "report.jsonl", tmp_path / "baseline.json"
    run_with_describer(tmp_path, None, f"--report-file={report}", compile_program(PROGRAMS / "buffer.c"))
    run = run_command(ROOT / "scripts/report", report, "--baseline", baseline, "--update-baseline", status=2)
    assert "unnamed: " in run.stdout and "cannot be started" in run.stdout and "malformed" not in run.stdout
    assert not baseline.exists()


def test_a_describer_that_dies_once_is_said_to_start_again(tmp_path):
    script = f'mkdir {tmp_path}/died 2>/dev/null && exit 1\nexec {build_folder()}/lib/undefgrind-describe "$@"'
    run = run_with_describer(tmp_path, script, compile_program(UNSEEN))
    assert "It will be started again" in run.stderr and "offsets in place of names" not in run.stderr
    assert "pair::childs" in run.stderr


def test_a_clean_run_does_not_start_it(tmp_path):
    run_with_describer(tmp_path, f": > {tmp_path}/started", "true")
    assert not (tmp_path / "started").exists()
    environment = {"VALGRIND_LIB": tmp_path}
    run_command(valgrind(), "--tool=undefgrind", compile_program(PROGRAMS / "buffer.c"), env=environment)
    assert (tmp_path / "started").exists()


PYTHON_BUG = """
import ctypes, os, sys
libc = ctypes.CDLL(None)
libc.malloc.restype = ctypes.POINTER(ctypes.c_int)
os.chdir(sys.argv[1])
for name in sys.argv[2:]:
    os.chdir(name)
    exec(compile(open(f"{name}.py").read(), f"{name}.py", "exec"))
"""


def write_python_bugs(folder, *names):
    """Each is in a folder inside the one before, and is run by a relative path."""
    for name in names:
        folder /= name
        folder.mkdir()
        (folder / f"{name}.py").write_text(f"{name} = libc.malloc(4)\nif {name}[0]: pass\n")


def test_python_lines_are_found_after_a_change_of_directory(tmp_path):
    write_python_bugs(tmp_path, "first", "second")
    run = run_tool(sys.executable, "-S", "-c", PYTHON_BUG, tmp_path, "first", "second")
    for name in "first", "second":
        assert f"{name}.py:1 in <module>: {name} = libc.malloc(4)\n" in run.stderr


def test_without_the_describer_python_frames_lack_only_their_text(tmp_path):
    write_python_bugs(tmp_path, "first")
    run = run_with_describer(tmp_path, "exit 1", sys.executable, "-S", "-c", PYTHON_BUG, tmp_path, "first")
    assert "at first.py:1 in <module>\n" in run.stderr
    assert "at first.py:2 in <module>\n" in run.stderr
