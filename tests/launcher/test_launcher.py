"""scripts/run, the launcher, and an installed copy."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from harness import (
    ROOT,
    SHARED_PROGRAMS,
    build_folder,
    compile_program,
    launcher,
    run_command,
    run_tool,
    valgrind,
    valgrind_version,
)

PROGRAM = SHARED_PROGRAMS / "processes.c"
FIELD = "Stats::aggregate_sampling_time_ms"
HEADLINE = "Conditional jump or move depends on uninitialised value(s)"


def test_run_shows_the_example(tmp_path):
    assert FIELD in run_command(ROOT / "scripts/run", cwd=tmp_path).stderr


def test_run_adds_nothing_to_a_clients_streams(tmp_path):
    (tmp_path / "run").symlink_to(ROOT / "scripts/run")
    script = 'cat; printf "[%s]" "$@"; exit 3'
    run = run_command(
        "./run", "-q", "sh", "-c", script, "sh", "a b", "", "--tool=x", stdin=b"in", cwd=tmp_path, status=3
    )
    assert (run.stdout, run.stderr) == ("in[a b][][--tool=x]", "")


def test_a_runners_choice_of_memcheck_is_overruled():
    run = run_tool(compile_program(PROGRAM), "use", options=["--tool=memcheck"], env={"VALGRIND_OPTS": "--tool=none"})
    assert len(run.findings) == 1


def test_help_lists_our_options():
    text = run_command(launcher(), "--help").stdout
    manual = (ROOT / "docs/undefgrind.1").read_text().replace("\\-", "-")
    for option in ["--report-file", "--pool-fn", "--speculate", "--error-exitcode"]:
        assert option in text
        assert option in manual


def test_version():
    core, tool = run_command(launcher(), "--version").stdout.splitlines()
    assert core == run_command(valgrind(), "--version").stdout.strip()
    assert tool == "undefgrind-" + run_tool("true").records[0]["version"]


@pytest.mark.parametrize(("setting", "seen"), [("-uPYTHONMALLOC", "malloc"), ("PYTHONMALLOC=debug", "debug")])
def test_pythonmalloc(setting, seen):
    assert run_command("env", setting, launcher(), "-q", "printenv", "PYTHONMALLOC").stdout == f"{seen}\n"


def test_a_virtual_environment_is_found():
    assert run_tool(sys.executable, "-c", "import sys; print(sys.prefix)").stdout == f"{sys.prefix}\n"


def test_a_program_behind_relative_links_knows_its_own_path(tmp_path):
    """As a conda environment's python does, whose libraries are found through $ORIGIN."""
    (tmp_path / "bin").mkdir()
    real = Path(shutil.copy(shutil.which("readlink"), tmp_path / "bin/real")).resolve()
    (tmp_path / "bin/middle").symlink_to("real")
    (tmp_path / "bin/readlink").symlink_to("middle")
    assert run_tool("bin/readlink", "/proc/self/exe", cwd=tmp_path).stdout == f"{real}\n"


class TestInstalled:
    @pytest.fixture(scope="class")
    @classmethod
    def prefix(cls, tmp_path_factory):
        """Installs from a copy of the build, and then deletes that."""
        folder = tmp_path_factory.mktemp("install")
        prefix, copy = folder / "pré fix", folder / "build"
        (folder / "source").symlink_to(ROOT / "build/source")
        run_command("cp", "-a", build_folder(), copy)
        (copy / "undefgrind").unlink()
        run_command("make", "-C", copy, "-o", "Makefile", "install", f"prefix={prefix}")
        shutil.rmtree(copy)
        return prefix

    def test_files(self, prefix):
        assert (prefix / "include/undefgrind.h").is_file()
        assert (prefix / "share/man/man1/undefgrind.1").is_file()

    def test_names_a_field_in_a_traced_child(self, prefix):
        example = compile_program(ROOT / "examples/stats.cpp")
        assert FIELD in run_command(prefix / "bin/undefgrind", "--trace-children=yes", "env", "-C", "/", example).stderr

    @pytest.fixture
    def other_valgrind(self, prefix, tmp_path):
        """A launcher that was built for a Valgrind of ours, which has links to the real one's files."""
        tools, program, our_launcher = tmp_path / "tools", tmp_path / "valgrind", tmp_path / "undefgrind"
        real_tools = (build_folder() / "lib/none-amd64-linux").readlink().parent
        tools.mkdir()
        for file in real_tools.iterdir():
            if "undefgrind" not in file.name:
                (tools / file.name).symlink_to(file)
        program.write_text(f'#!/bin/sh\nVALGRIND_LIB=${{VALGRIND_LIB-{tools}}} exec {valgrind()} "$@"\n')
        text = (prefix / "bin/undefgrind").read_text()
        our_launcher.write_text(
            text.replace(f'"{valgrind()}"', f'"{program}"').replace(f'"{real_tools}"', f'"{tools}"')
        )
        program.chmod(0o755)
        our_launcher.chmod(0o755)
        return program, our_launcher

    def test_register_makes_plain_valgrind_work(self, other_valgrind):
        program, our_launcher = other_valgrind
        command = [program, "--tool=undefgrind", compile_program(PROGRAM), "use"]
        assert "failed to start tool" in run_command(*command, status=1).stderr
        run_command(our_launcher, "--register")
        assert HEADLINE in run_command(*command).stderr

    def test_an_upgrade_of_valgrind_is_noticed(self, other_valgrind):
        program, our_launcher = other_valgrind
        program.write_text("#!/bin/sh\necho valgrind-9.1.0\n")
        message = run_command(our_launcher, "true", status=1).stderr
        assert "built for Valgrind {}.{}".format(*valgrind_version()) in message
        assert "now 9.1.0" in message
        assert "install" in message


def test_missing_packages_are_named_where_they_cannot_be_installed(tmp_path):
    for name in ["readlink", "dirname"]:
        (tmp_path / name).symlink_to(shutil.which(name))
    run = run_command(ROOT / "scripts/run", "true", env={"PATH": os.fspath(tmp_path)}, status=1)
    assert "apt-get install gcc" in run.stderr
