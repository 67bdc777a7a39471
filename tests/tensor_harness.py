"""Runs Python scripts under the tool without paying for a framework's import each time, and judges tensor cases.

    @pytest.fixture(scope="module")
    def python():
        with forking_python(sys.executable, "numpy") as python:
            yield python

    @pytest.mark.parametrize("case", cases("numpy_*.py"), ids=lambda case: case.stem)
    def test_case(python, case):
        check_case(case, lambda fixed: python.run(case, *["fixed"] * fixed))

A case starts with comment lines, and marks its ORIGIN, COPY and USE lines. Its expectations are model-labelled.

    expect: clean, or bug; then the argument `fixed` (in C, -DFIXED) gives its repaired twin
    tensor: JSON that the origin's tensor must contain
    index:  the origin's element, a word for each axis: `*` is any, `1|2` either
"""

import json
import os
import re
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from harness import ROOT, Run, launcher, marked

CASES = Path(__file__).parent / "tensor_cases"


class ForkingPython:
    def __init__(self, server, folder):
        self.server = server
        self.folder = folder

    def _read(self, name):
        path = self.folder / name
        return path.read_bytes() if path.exists() else b""

    def _text(self, *names):
        return b"".join(map(self._read, names)).decode(errors="replace")

    def _processes(self):
        return {int(path.suffix[1:]) for path in self.folder.glob("report.*")}

    def run(self, script, *arguments, status=0, timeout=600):
        """Runs the script in a fork. The result also has what the imports and the script's own children reported."""
        parent = self.server.pid
        earlier = self._processes()
        print(json.dumps([str(self.folder / "output"), timeout, str(script), *arguments]), file=self.server.stdin)
        self.server.stdin.flush()
        answer = self.server.stdout.readline()
        assert answer, self._text("stderr", f"log.{parent}")
        pid, returncode = map(int, answer.split())
        processes = [parent, pid, *sorted(self._processes() - earlier - {parent, pid})]
        reports = b"".join(self._read(f"report.{process}") for process in processes)
        stderr = self._text(*(f"log.{process}" for process in processes), "output.2")
        run = Run(returncode, self._read("output.1"), stderr, [json.loads(line) for line in reports.splitlines()])
        assert status in (None, returncode), f"exit status {returncode}:\n{run.stdout}\n{run.stderr}"
        return run


@contextmanager
def forking_python(python, *modules, options=(), env=None):
    """An interpreter under the tool that has imported the modules, and can import undefgrind."""
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/stderr", "w") as stderr:
        files = [f"--report-file={folder}/report.%p", f"--log-file={folder}/log.%p"]
        command = [launcher(), "-q", "--num-callers=30", *files, *options, python]
        command += [Path(__file__).with_name("fork_server.py"), *modules]
        environment = os.environ | {"PYTHONPATH": str(ROOT / "vgtool/python")} | (env or {})
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
        with subprocess.Popen(command, env=environment, text=True, start_new_session=True, **pipes) as server:
            try:
                yield ForkingPython(server, Path(folder))
            finally:
                os.killpg(server.pid, signal.SIGKILL)


def cases(pattern):
    found = sorted(CASES.glob(pattern))
    assert found, f"no case matches {pattern}"
    return found


def check_case(case, run):
    """`run(fixed)` runs the case or its repaired twin. Returns a bug's finding."""
    text = case.read_text()
    header = dict(re.findall(r"^(?://|#) (\w+): (.*)$", text, re.MULTILINE))
    if header["expect"] == "clean":
        return run(False).assert_clean()

    buggy = run(False)
    assert len(buggy.findings) == 1, buggy.stderr
    finding = buggy.finding_at(marked(case, "USE"))
    for marker, lines in [("ORIGIN", finding.origin_lines), ("COPY", finding.copy_lines)]:
        if re.search(rf"(//|#) {marker}$", text, re.MULTILINE):
            assert marked(case, marker) <= lines, buggy.stderr
    tensor = json.loads(header["tensor"])
    assert {key: finding.origin.get("tensor", {}).get(key) for key in tensor} == tensor, buggy.stderr
    for allowed, number in zip(header["index"].split(), finding.origin.get("index", []), strict=True):
        assert allowed == "*" or str(number) in allowed.split("|"), buggy.stderr
    run(True).assert_clean()
    return finding
