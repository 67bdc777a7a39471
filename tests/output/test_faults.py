"""When the tool cannot do its job, it names the cause, and the run does not pass for clean."""

import re
import shutil

import pytest

from harness import SHARED_PROGRAMS, build_folder, compile_program, launcher, run_command, run_tool, valgrind

SOURCE = SHARED_PROGRAMS / "processes.c"
FAIL_ON_ERRORS = "--error-exitcode=42"


def assert_fails_saying(run, pattern):
    assert run.returncode > 0, run.stderr
    assert re.search(pattern, run.stderr), run.stderr
    assert "impossible" not in run.stderr
    assert len(run.stderr.splitlines()) <= 8, run.stderr


@pytest.mark.parametrize("linking", ["-static", "-static-pie"])
def test_static_program(linking):
    run = run_tool(compile_program(SOURCE, flags=[linking]), "nothing", options=[FAIL_ON_ERRORS], status=None)
    assert_fails_saying(run, "static")
    assert run.records_of("fault")


def test_missing_preload(tmp_path):
    for file in (build_folder() / "lib").iterdir():
        if "vgpreload_undefgrind" not in file.name:
            (tmp_path / file.name).symlink_to(file)
    command = [valgrind(), "--tool=undefgrind", "-q", FAIL_ON_ERRORS, compile_program(SOURCE), "nothing"]
    assert_fails_saying(run_command(*command, env={"VALGRIND_LIB": tmp_path}, status=None), "vgpreload_undefgrind")


def test_32_bit_program(tmp_path):
    source = tmp_path / "exit.s"
    source.write_text(".globl _start\n_start: mov $1, %eax\nxor %ebx, %ebx\nint $0x80\n")
    run_command("gcc", "-m32", "-nostdlib", "-static", source, "-o", tmp_path / "exit")
    assert_fails_saying(run_tool(tmp_path / "exit", status=None), "32-bit")


@pytest.mark.parametrize("limit", ["ulimit -v", "ulimit -d"])
def test_no_room_for_shadow(limit):
    run = run_command("sh", "-c", f'{limit} 8000000 && exec "$@"', "sh", launcher(), "-q", "true", status=None)
    assert_fails_saying(run, limit)


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/no/such/folder/report", "No such file"), ("/", "Is a directory"), ("/dev/full", "No space left")],
)
def test_report_that_cannot_be_written(path, cause):
    run = run_command(launcher(), "-q", f"--report-file={path}", shutil.which("true"), status=None)
    assert_fails_saying(run, f"(?s){path}.*{cause}")


def test_disk_that_fills_during_the_run(tmp_path):
    """A limit on the size of files leaves room for the first record only."""
    command = [launcher(), "-q", "--vgdb=no", "--report-file=report", compile_program(SOURCE), "use"]
    run = run_command("sh", "-c", 'ulimit -f 1 && exec "$@"', "sh", *command, cwd=tmp_path, status=None)
    assert run.returncode > 0
    assert re.search("report.*too large", run.stderr), run.stderr
    assert "Conditional jump" in run.stderr


@pytest.mark.parametrize("option", ["--no-such-option", "--speculate=maybe", "--pool-fn=allocate", "--pool-fn=f:x"])
def test_bad_option(option):
    run = run_tool("echo", "ran", options=[option], status=None)
    assert_fails_saying(run, option.split("=")[0])
    assert not run.stdout


def test_missing_program():
    assert_fails_saying(run_tool("no-such-program", status=None), "no-such-program: command not found")
