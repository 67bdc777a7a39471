"""What every supported CPython must show. A subclass supplies the fixture `interpreter`."""

import shutil
from pathlib import Path

import pytest

from harness import marked, run_tool

SOURCE = Path(__file__).parent / "python_programs/frames.py"


def frames(event):
    return [(frame["function"], frame["line"]) for frame in event["python_stack"]]


def line(marker):
    [(_, number)] = marked(SOURCE, marker)
    return number


class PythonFrames:
    @pytest.fixture(scope="class")
    @classmethod
    def run(cls, interpreter, tmp_path_factory):
        script = tmp_path_factory.mktemp("my scripts é") / SOURCE.name
        shutil.copy(SOURCE, script)
        return run_tool(interpreter, "-S", script, options=["--freelist-vol=0"])

    def test_whole_stacks(self, run):
        finding = run.finding_at(marked(SOURCE, "USE plain"))
        module = ("<module>", line("CALL plain"))
        assert frames(finding["use"]) == [("use", line("USE helper")), ("plain", line("USE plain")), module]
        assert frames(finding.origin) == [("plain", line("ORIGIN plain")), module]
        assert "block = libc.malloc(8)" in run.stderr

    @pytest.mark.parametrize("kind", ["generator", "constructor", "thread", "deep", "first", "second"])
    def test_origin(self, run, kind):
        assert run.finding_at(marked(SOURCE, f"USE {kind}")).origin_lines >= marked(SOURCE, f"ORIGIN {kind}")

    def test_coroutine(self, run):
        finding = run.finding_at(marked(SOURCE, "USE coroutine"))
        assert frames(finding.origin)[0] == ("coroutine", line("USE coroutine"))

    def test_leaves_out_the_interpreters_shims(self, run):
        finding = run.finding_at(marked(SOURCE, "USE constructor"))
        expected = [("__init__", line("ORIGIN constructor")), ("construct", line("CALL constructor"))]
        assert frames(finding.origin)[:2] == expected

    def test_names_outside_ascii(self, run):
        innermost = run.finding_at(marked(SOURCE, "USE unicode")).origin["python_stack"][0]
        assert innermost["function"] == "größe_测试_𠀀"
        assert "my scripts é" in innermost["file"]

    @pytest.mark.parametrize("lines", [1, 200, 70000])
    def test_long_steps_in_the_line_table(self, run, lines):
        assert run.finding_at({(f"far_{lines}.py", lines + 1)})

    def test_code_at_a_reused_address_has_its_own_lines(self, run):
        lines = [line for finding in run.findings for file, line in finding.origin_lines if file == "recycled.py"]
        assert lines == list(range(1, 101))

    def test_one_finding_for_each_line_and_no_other(self, run):
        assert run.finding_at(marked(SOURCE, "USE loop"))
        assert len(run.findings) == 113, run.stderr
