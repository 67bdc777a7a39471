"""Parameters' paths on every supported CPython, with a stand-in for libtorch. A subclass supplies `interpreter`."""

import re
from pathlib import Path

from harness import compile_program, run_tool

PROGRAMS = Path(__file__).parent / "python_programs"
SCRIPT = PROGRAMS / "module_paths.py"


def run_on_stand_in(interpreter, *flags, options=()):
    flags = ["-shared", "-fPIC", "-Wl,-soname,libtorch_cpu.so", *flags]
    library = compile_program(PROGRAMS / "torch_stand_in.c", flags=flags, name="libtorch_cpu.so")
    return run_tool(interpreter, "-S", SCRIPT, library, options=options)


class ModulePaths:
    def test_each_path_is_one_finding_whatever_its_layer(self, interpreter):
        run = run_on_stand_in(interpreter)
        expected = re.findall(r"(?:layer|empty)\((\d+).*  # (\S+)$", SCRIPT.read_text(), re.M)
        found = [
            (
                str(f.origin["tensor"]["shape"][0]),
                "~" * ("probably" in f["message"]) + f.origin["tensor"].get("name", "-"),
            )
            for f in run.findings
        ]
        assert found == expected, run.stderr
        assert "Also unwritten in this model, in whole or in part (315): layers.0.weight, " in run.findings[0]["text"]
        [trained] = [finding for finding in run.findings if finding.origin["tensor"]["shape"] == [17]]
        assert "Also unwritten" not in trained["text"]
        assert "not recognised" not in run.stderr
