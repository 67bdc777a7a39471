"""What findings call the memory that was never written. naming_checks.py explains the expectations."""

import pytest
from naming_checks import PROGRAMS, mistakes

from harness import BUILDS, compile_program, run_tool


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("name", ["heap.c", "stack.c", "owners.c", "owners.cpp", "heap.cpp", "layouts.cpp"])
def test_names(name, build):
    source = PROGRAMS / name
    run = run_tool(compile_program(source, build=build, flags=["-std=c++17"] * name.endswith(".cpp")))
    assert mistakes(run, source) == []


@pytest.mark.parametrize("build", ["gcc-O0", "clang-O2"])
def test_stated_types_and_pools(build):
    source = PROGRAMS / "stated.cpp"
    run = run_tool(compile_program(source, build=build), options=["--pool-fn=pool_take:0"])
    assert mistakes(run, source) == []


def test_a_buffer_lists_its_undefined_members():
    [finding] = run_tool(compile_program(PROGRAMS / "buffer.c")).findings
    assert finding.origin["field"] == "record::flags"
    assert set(finding["use"]["undefined_members"]) == {"padding after record::tag", "flags", "checksum"}
