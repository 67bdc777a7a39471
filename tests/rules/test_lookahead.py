"""A branch on garbage is reported unless the program does the same on both sides."""

import re
from pathlib import Path

import pytest

from harness import compile_program, marked, run_command, run_tool

HERE = Path(__file__).parent
BRANCHES = re.findall(r"^(HARMLESS|MATTERS)\((\w+),", (HERE / "branches.c").read_text(), re.MULTILINE)
SLOW_BUILDS = [
    pytest.param(build, marks=pytest.mark.slow) for build in ["gcc-O1", "gcc-Os", "gcc-O3", "clang-O1", "clang-O3"]
]


@pytest.fixture(scope="module", params=["yes", "no"])
def reported(request):
    run = run_tool(compile_program(HERE / "branches.c"), options=[f"--speculate={request.param}"])
    return {finding["use"]["stack"][0]["function"] for finding in run.findings}


@pytest.mark.parametrize(("kind", "name"), BRANCHES)
def test_branch(reported, kind, name):
    assert (name in reported) == (kind == "MATTERS")


@pytest.mark.parametrize("build", ["gcc-O2", "clang-O2", *SLOW_BUILDS])
def test_optimised_optionals_and_variants_are_clean(build):
    program = compile_program(HERE / "harmless.cpp", build=build, flags=["-std=c++17", "-gdwarf-4"])
    run = run_tool(program)
    run.assert_clean()
    assert run.stdout == run_command(program).stdout


@pytest.mark.parametrize("build", ["gcc-O0", "gcc-O2", "clang-O2", *SLOW_BUILDS])
def test_similar_bugs_are_reported_at_their_branch(build):
    run = run_tool(compile_program(HERE / "harmful.cpp", build=build, flags=["-gdwarf-4"]))
    assert not [line for line in marked(HERE / "harmful.cpp", "USE") if not run.findings_at({line})]
