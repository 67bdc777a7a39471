"""Each of the usual leaks is one finding, which names its block."""

import re
from pathlib import Path

import pytest
from leak_runs import EVERY_KIND, KINDS

from harness import BUILDS, compile_program, run_tool

PROGRAMS = Path(__file__).parent / "programs"
USUAL = {("named.c", "gcc-O2"), ("named.cpp", "gcc-O0")}
RUNS = [
    pytest.param(name, build, marks=[pytest.mark.slow] * ((name, build) not in USUAL))
    for name in ("named.c", "named.cpp")
    for build in BUILDS
]


def expectations(source):
    for number, line in enumerate(source.read_text().splitlines(), 1):
        for kind, names in re.findall(rf"({'|'.join(KINDS)}):([\w ]*)", line.partition("// ")[2]):
            yield number, KINDS[kind], set(names.split())


@pytest.mark.parametrize(("name", "build"), RUNS)
def test_kinds_and_names(name, build):
    program = compile_program(PROGRAMS / name, build=build, flags=["-pthread", *["-std=c++17"] * name.endswith("pp")])
    run = run_tool(program, options=["--check=leaks", *EVERY_KIND])
    expected = list(expectations(PROGRAMS / name))
    assert len(run.findings) == len(expected) > 20
    for line, kind, names in expected:
        [origin] = [finding.origin for finding in run.findings_at({(name, line)}) if finding["kind"] == kind]
        stated = f"{origin.get('type', '')} {origin.get('variable', '')}"
        assert names <= set(re.findall(r"\w+", stated)), (line, stated)
        assert not re.search(r"_Sp_counted_ptr_inplace|_node<|\bret\b", stated), "that is the library's own"
