"""Puts a second pytest, or the workers of pytest-xdist, under the tool."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path
from typing import Any

import pytest

from .launcher import find_launcher
from .trail import REPORT_VARIABLE, Trail, baseline_test, read_baseline

# As pytest loads plugins, before it has added the folders of tests.
_MODULE_PATH = list(sys.path)
_SECOND_PYTEST = str(Path(__file__).with_name("second_pytest.py"))

# Gives each process that is started this way a report file of its own, which its children share.
_NAME_THE_REPORT = f'export {REPORT_VARIABLE}="$0-$$.jsonl"; exec "$@"'

# Python points to the inside of many of its objects, so "possibly lost" means little. The plugin shows findings itself.
_LEAK_DEFAULTS = ["--errors-for-leak-kinds=definite", "--show-leak-kinds=none"]


class Launch:
    """The processes that one session starts under the tool, and their reports."""

    def __init__(self, config: pytest.Config) -> None:
        """Raises pytest.UsageError if the tool does not start."""
        options = [*config.getini("undefgrind_options"), *config.getoption("undefgrind_option")]
        for option in options:
            if not option.startswith("-") or option.startswith("--report-file="):
                hint = "use --undefgrind-reports=FOLDER" if option.startswith("-") else "it must begin with -"
                raise pytest.UsageError(f"--undefgrind cannot pass the option {option!r} to the tool: {hint}")
        if any(re.fullmatch(r"--check=(.*,)?(leaks|all)(,.*)?", option) for option in options):
            options = [*_LEAK_DEFAULTS, *options]
        self.baseline = read_baseline(config)
        self.is_known = baseline_test(config)
        launcher = find_launcher(config.getoption("undefgrind_launcher"))
        trial = subprocess.run([launcher, "-q", *options, "--vgdb=no", "true"], stdin=subprocess.DEVNULL, check=False)
        if trial.returncode:
            raise pytest.UsageError(f"--undefgrind: {shlex.join([launcher, *options])} cannot run a program")

        scratch = tempfile.TemporaryDirectory(prefix="undefgrind-")
        config.add_cleanup(scratch.cleanup)
        self.logs = Path(scratch.name)
        self.folder = config.invocation_params.dir / (config.getoption("undefgrind_reports") or scratch.name)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise pytest.UsageError(f"--undefgrind-reports: cannot create {self.folder}: {error.strerror}") from None
        self.prefix = f"pytest-{uuid.uuid4().hex[:8]}"
        log_file = f"--log-file={scratch.name.replace('%', '%%')}/%p.log"
        tool = [launcher, "-q", "--num-callers=30", log_file, f"--report-file=/%q{{{REPORT_VARIABLE}}}", *options]
        self.python = ["/bin/sh", "-c", _NAME_THE_REPORT, str(self.folder / self.prefix), *tool, sys.executable]

    def review(self, status: int) -> tuple[int, list[str]]:
        """The session's final exit status, and lines about what no test could answer for.

        That is a fault of the tool's, or a finding after the last test. Tests may kill their children, so a truncated
        report passes: pytest itself says so if one of its own processes dies.
        """
        from ..report import merge, model, sources, terminal

        files = sorted(map(str, self.folder.glob(f"{self.prefix}-*.jsonl")))
        report = model.Report(sources.Sources(os.getcwd()), allow_truncated=True)
        merge.merge(files, report)
        remarks = [str(problem) for problem in report.problems if report.is_fatal(problem)]
        if not files:
            remarks.append("no report was written, so nothing is known to have been checked")
        if status not in (pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.INTERRUPTED):
            new = (finding for finding in report.ordered if not self.is_known(finding.fingerprints))
            remarks += [f"the reports have this finding: {terminal.full_text(report, finding)}" for finding in new]
        if remarks and status == pytest.ExitCode.OK:
            status = pytest.ExitCode.TESTS_FAILED
        if self.baseline:
            remarks += self.baseline.warnings(report.ordered)
        return status, [f"undefgrind: {remark}" for remark in remarks] + self._other_log_lines(files)

    def _other_log_lines(self, files: list[str]) -> list[str]:
        """What the tool had to say besides its findings, such as a warning, or the stack of a crash."""
        shown = {line.strip() for file in files for hit in Trail(file).new_hits() for line in hit["text"].splitlines()}
        logs = []
        for path in sorted(self.logs.glob("*.log")):
            text = re.sub(r"(?m)^==\d+== ?", "", path.read_text(errors="replace"))
            logs += [part for part in text.split("\n\n") if not shown.issuperset(map(str.strip, part.splitlines()))]
        return [f"undefgrind: {part.strip()}" for part in dict.fromkeys(logs) if part.strip()]


def run_again(config: pytest.Config) -> int:
    """Runs the whole session in a second pytest, and returns the exit status."""
    if sys.argv[:1] == [_SECOND_PYTEST]:
        raise pytest.UsageError("--undefgrind: the launcher ran pytest, but not under undefgrind")
    if capture := config.pluginmanager.get_plugin("capturemanager"):
        capture.stop_global_capturing()
    launch = Launch(config)
    command = [*launch.python, _SECOND_PYTEST, *map(str, config.invocation_params.args)]
    environment = os.environ | {"UNDEFGRIND_PYTEST_PATH": json.dumps(_MODULE_PATH)}
    with subprocess.Popen(command, env=environment, cwd=config.invocation_params.dir) as child:
        # The terminal sends SIGINT to both processes. A job's timeout may signal only this one.
        handlers = {signal.SIGINT: signal.signal(signal.SIGINT, signal.SIG_IGN)}
        handlers[signal.SIGTERM] = signal.signal(signal.SIGTERM, lambda *_: child.terminate())
        child.wait()
        for number, handler in handlers.items():
            signal.signal(number, handler)
    status, remarks = launch.review(child.returncode)
    if status < 0:
        remarks.append(f"undefgrind: pytest was killed by signal {-status} ({signal.strsignal(-status)})")
    for remark in remarks:
        print(remark, file=sys.stderr)
    return 128 - status if status < 0 else status


class Workers:
    """The controller of pytest-xdist runs no test, so it stays outside the tool."""

    def __init__(self, config: pytest.Config) -> None:
        self.launch = Launch(config)
        self.remarks: list[str] = []

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_setupnodes(self, specs: list[Any]) -> None:
        for spec in specs:
            if spec.popen and not spec.via:
                spec.python = shlex.join(self.launch.python[:-1]) + " " + (spec.python or shlex.quote(sys.executable))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        session.exitstatus, self.remarks = self.launch.review(session.exitstatus)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for remark in self.remarks:
            terminalreporter.line(remark, yellow=True)


def refuse_launch_options(config: pytest.Config) -> None:
    """In a pytest that the user has put under the tool, it is too late for them."""
    for name in (
        ("undefgrind_option", "undefgrind_reports", "undefgrind_baseline") if REPORT_VARIABLE not in os.environ else ()
    ):
        if config.getoption(name):
            option = "--" + name.replace("_", "-")
            raise pytest.UsageError(
                f"{option} has no effect, since the tool is already running. Start pytest by itself."
            )
