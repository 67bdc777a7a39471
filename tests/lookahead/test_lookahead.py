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
    run = run_tool(compile_program(HERE / "branches.c"), options=[f"--speculate={request.param}", "--malloc-fill=0"])
    return {finding["use"]["stack"][0]["function"] for finding in run.findings}


@pytest.mark.parametrize(("kind", "name"), BRANCHES)
def test_branch(reported, kind, name):
    assert (name in reported) == (kind == "MATTERS")


def test_strict_excuses_no_branch():
    run = run_tool(compile_program(HERE / "branches.c"), options=["--strict=yes", "--malloc-fill=0"])
    assert len(run.findings) == len(BRANCHES)


@pytest.mark.parametrize("frame_pointer", ["omit", "no-omit"])
@pytest.mark.parametrize("build", ["gcc-O2", "clang-O2", *SLOW_BUILDS])
def test_optimised_optionals_and_variants_are_clean(build, frame_pointer):
    flags = ["-std=c++17", "-gdwarf-4", f"-f{frame_pointer}-frame-pointer"]
    program = compile_program(HERE / "harmless.cpp", build=build, flags=flags)
    run = run_tool(program)
    run.assert_clean()
    assert run.stdout == run_command(program).stdout


@pytest.mark.parametrize("build", ["gcc-O0", "gcc-O2", "clang-O2", *SLOW_BUILDS])
def test_similar_bugs_are_reported_at_their_branch(build):
    run = run_tool(compile_program(HERE / "harmful.cpp", build=build, flags=["-gdwarf-4"]))
    assert not [line for line in marked(HERE / "harmful.cpp", "USE") if not run.findings_at({line})]


@pytest.mark.parametrize("build", ["gcc-O0", "clang-O0"])
def test_unoptimised_code_has_no_excuse(build):
    source = HERE / "source_order.c"
    run = run_tool(compile_program(source, build=build))
    assert not [line for line in marked(source, "USE") if not run.findings_at({line})]


@pytest.mark.parametrize("how", ["discard", "silently", "alias", "other_side", "dlclose"])
def test_rewritten_code_is_looked_at_again(how):
    """The first version of the code has a harmless branch, and the second, at the same address, one that matters."""
    source = HERE / "rewritten_code.c"
    libraries = [compile_program(source, flags=["-shared", "-fPIC", f"-DRESULT={n}"]) for n in [1, 2]]
    run = run_tool(compile_program(source), how, *libraries)
    assert run.stdout == "same address\n"
    [finding] = run.findings
    assert finding.origin_lines & marked(source, "ORIGIN")
    assert finding.use_lines & marked(source, "USE")


def test_each_use_of_a_secret_is_a_finding_and_an_allocators_chunk_is_one():
    source = HERE / "secrets.c"
    lines = marked(source, "USE secret") | marked(source, "USE chunk")
    run = run_tool(compile_program(source))
    assert sorted(min(finding.use_lines & lines) for finding in run.findings) == sorted(lines)
    assert len({finding["suppression"] for finding in run.findings}) == len(lines)
