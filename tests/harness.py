"""Compiles programs, runs them under the tool, and reads what it found.

An expectation sits on the line of the program that it concerns:

    struct conn *c = malloc(sizeof *c); // ORIGIN
    copy = *c;                          // COPY
    if (copy.retries)                   // USE

    from harness import BUILDS, compile_program, marked, run_tool

    SOURCE = Path(__file__).parent / "programs/conn.c"

    @pytest.mark.parametrize("build", BUILDS)
    def test_names_the_field(build):
        run = run_tool(compile_program(SOURCE, build=build), options=["--speculate=no"])
        [finding] = run.findings
        assert finding.use_lines & marked(SOURCE, "USE")
        assert finding.origin_lines & marked(SOURCE, "ORIGIN")
        assert marked(SOURCE, "COPY") <= finding.copy_lines
        assert finding["origin"]["field"] == "conn::retries"

A start of the tool is costly, so put many checks into one program, and run it in a fixture of module scope. Give each
check's markers a name, as in `// USE tail`, and pick its finding with `run.finding_at(marked(SOURCE, "USE tail"))`.
The tests of one module, or of one class, run in one process.

Debian packages that tests need go into packages.txt, and Python packages into requirements.txt.
"""

import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = ROOT / "vgtool/include"
SHARED_PROGRAMS = ROOT / "tests/programs"  # programs and headers for the tests of several folders
BUILDS = ["gcc-O0", "gcc-O2", "clang-O0", "clang-O2"]


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@cache
def build_folder():
    """The build for the Valgrind under test. Its lib/ is the tool's VALGRIND_LIB."""
    return Path(output_of(ROOT / "scripts/build"))


def launcher():
    """What scripts/run ends in."""
    return build_folder() / "undefgrind-uninstalled"


@cache
def valgrind_variable(name):
    return output_of("pkg-config", f"--variable={name}", "valgrind")


def valgrind():
    """The program of the Valgrind under test, for --tool=none and Memcheck."""
    return Path(valgrind_variable("prefix")) / "bin/valgrind"


@cache
def valgrind_version():
    """Such as (3, 19)."""
    return tuple(map(int, output_of("pkg-config", "--modversion", "valgrind").split(".")[:2]))


def require_program(name):
    """Its path. Skips the test if it is missing, except in CI, which installs everything."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def require_cpu(*flags):
    """Skips the test unless the CPU has these flags of /proc/cpuinfo."""
    if missing := set(flags) - set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip(f"the CPU lacks {' '.join(missing)}")


def compile_program(*sources, build="gcc-O0", flags=(), name=None):
    """Compiles and links C or C++ files with -g, and returns the result's path.

    `flags` go last, so they may hold libraries, -g0 or -shared. <undefgrind.h> and <valgrind/*.h> are found. The result
    is cached, and shared with other tests: copy it before changing it. Headers beside the sources count as sources.
    """
    sources = [Path(source).resolve() for source in sources]
    compiler, level = build.split("-")
    if any(source.suffix == ".cpp" for source in sources):
        compiler = {"gcc": "g++", "clang": "clang++"}[compiler]
    includes = [f"-I{INCLUDE}", f"-I{SHARED_PROGRAMS}", f"-I{Path(valgrind_variable('includedir')).parent}"]
    command = [require_program(compiler), "-g", f"-{level}", "-w", *includes, *sources, *flags]

    folders = {INCLUDE, SHARED_PROGRAMS, *(source.parent for source in sources)}
    headers = [header for folder in folders for header in folder.glob("*.h")]
    digest = hashlib.sha1(repr(command).encode())
    for path in sources + sorted(headers):
        digest.update(path.read_bytes())
    program = ROOT / "build/test-programs" / digest.hexdigest()[:16] / (name or sources[0].stem)
    if not program.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        partial = program.with_name(f"{program.name}.{os.getpid()}")
        subprocess.run([*command, "-o", partial], check=True, cwd=program.parent)
        partial.rename(program)
    return program


def marked(source, marker):
    """The places (file name, line) that end in the comment `// MARKER` or `# MARKER`. There must be one."""
    source = Path(source)
    pattern = re.compile(rf"(//|#) {re.escape(marker)}$")
    lines = enumerate(source.read_text().splitlines(), 1)
    found = {(source.name, number) for number, line in lines if pattern.search(line)}
    assert found, f"{source} has no marker {marker}"
    return found


def places(event):
    """The places (file name, line) on the native and Python stacks of a use, an origin or an event of the history."""
    frames = event.get("stack", []) + event.get("python_stack", [])
    return {(Path(frame["file"]).name, frame["line"]) for frame in frames if "file" in frame and "line" in frame}


class Finding(dict):
    """A finding's record, as in docs/reports.md."""

    @property
    def origin(self):
        return self.get("origin", {})

    @property
    def use_lines(self):
        return places(self["use"])

    @property
    def origin_lines(self):
        return places(self.origin)

    @property
    def read_lines(self):
        return self._history_lines("read")

    @property
    def copy_lines(self):
        return self._history_lines("copy")

    def _history_lines(self, kind):
        return {place for event in self.get("history", []) if event["event"] == kind for place in places(event)}


@dataclass
class Run:
    returncode: int
    stdout_bytes: bytes
    stderr: str  # the client's, and Valgrind's log
    records: list  # of all processes

    @property
    def stdout(self):
        return self.stdout_bytes.decode(errors="replace")

    @property
    def findings(self):
        return [Finding(record) for record in self.records_of("finding")]

    def records_of(self, kind):
        return [record for record in self.records if record["record"] == kind]

    def findings_at(self, lines):
        return [finding for finding in self.findings if finding.use_lines & lines]

    def finding_at(self, lines):
        """The only finding whose use has one of these places on its stack."""
        found = self.findings_at(lines)
        assert len(found) == 1, f"{len(found)} findings at {lines}:\n{self.stderr}"
        return found[0]

    def assert_clean(self):
        """The run was checked to its end, and nothing was found."""
        assert self.records_of("summary"), self.stderr
        assert not self.findings, self.stderr
        assert not self.records_of("fault"), self.stderr


def run_command(*command, status=0, stdin=b"", env=None, cwd=None, timeout=300):
    """Runs anything, with `env` added to the environment, and checks the exit status unless `status` is None."""
    environment = os.environ | {name: str(value) for name, value in (env or {}).items()}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(list(map(str, command)), env=environment, cwd=cwd, start_new_session=True, **pipes) as child:
        try:
            stdout, stderr = child.communicate(stdin, timeout=timeout)
        except BaseException:
            os.killpg(child.pid, signal.SIGKILL)
            raise
    run = Run(child.returncode, stdout, stderr.decode(errors="replace"), [])
    assert status in (None, run.returncode), f"exit status {run.returncode}:\n{run.stdout[-2000:]}\n{run.stderr}"
    return run


def run_tool(*command, options=(), quiet=True, **keywords):
    """Runs a program under the tool, with a report file. Takes the keywords of run_command."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.jsonl"
        defaults = ["-q"] * quiet + ["--num-callers=30", f"--report-file={report}"]
        run = run_command(launcher(), *defaults, *options, *command, **keywords)
        if report.exists():
            run.records = [json.loads(line) for line in report.read_bytes().splitlines()]
    return run


def run_under_gdb(program, *arguments, options, script):
    """Attaches gdb where --vgdb-error stops the tool, and runs the script. Returns gdb's run and the tool's status."""
    with tempfile.TemporaryDirectory() as folder:
        prefix = f"--vgdb-prefix={folder}/pipe"
        with subprocess.Popen(
            [launcher(), "-q", prefix, *options, program, *arguments], stderr=subprocess.PIPE
        ) as tool:
            try:
                assert any(b"vgdb me" in line for line in tool.stderr)
                attach = f"target remote | {valgrind().with_name('vgdb')} {prefix} --pid={tool.pid}"
                commands = [f"-ex={line}" for line in [attach, *script]]
                return run_command(require_program("gdb"), "-nx", "-batch", *commands, program), tool.wait(60)
            finally:
                tool.kill()
