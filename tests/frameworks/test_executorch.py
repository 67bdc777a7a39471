"""Exported programs on the runtime of ExecuTorch's wheel, from Python and from C++. conda-forge has no build."""

import shutil
from pathlib import Path

import pytest

from harness import compile_program, marked, output_of, run_tool
from tensor_harness import cases, check_case, forking_python

PROGRAMS = Path(__file__).parent / "programs"
RUNNER = PROGRAMS / "executorch_runner.cpp"
TRACED = PROGRAMS / "executorch_export_traced.py"


@pytest.fixture(scope="module")
def prefix(install):
    return install("executorch-pypi", pip=["executorch==1.6.0", "torch==2.15.0"])


@pytest.fixture(scope="module")
def python(prefix):
    with forking_python(prefix / "bin/python", "torch", "executorch.runtime") as python:
        yield python


@pytest.fixture(scope="module")
def runner(prefix, tmp_path_factory):
    model = tmp_path_factory.mktemp("executorch") / "model.pte"
    output_of(prefix / "bin/python", PROGRAMS / "executorch_export.py", model)
    # The source is gone by the time that the model runs, as on another machine.
    traced, script = model.with_name("traced.pte"), Path(shutil.copy(TRACED, model.parent))
    output_of(prefix / "bin/python", script, traced)
    script.unlink()
    [package] = prefix.glob("lib/python*/site-packages/executorch")
    flags = ["-std=c++17", "-DC10_USING_CUSTOM_GENERATED_MACROS", f"-I{package}/include"]
    flags += [f"-I{package}/include/executorch/runtime/core/portable_type/c10"]
    flags += [f"-L{package}/lib", f"-Wl,-rpath,{package}/lib", "-Wl,--no-as-needed"]
    flags += ["-lexecutorch", "-lexecutorch_kernels_optimized", "-lexecutorch_backend_xnnpack"]
    return run_tool(compile_program(RUNNER, flags=flags), model, traced)


@pytest.mark.parametrize("case", cases("executorch_*.py"), ids=lambda case: case.stem)
def test_case(python, case):
    check_case(case, lambda fixed: python.run(case, *["fixed"] * fixed))


def test_a_dynamic_tensor_has_the_shape_of_this_run(runner):
    origin = runner.finding_at(marked(RUNNER, "USE dynamic")).origin
    assert origin["tensor"]["name"].startswith("dynamic.value")
    assert "empty" in origin["tensor"]["name"]
    assert (origin["tensor"]["shape"], origin["index"]) == ([3, 4], [2, 3])


def test_data_is_followed_through_a_delegate(runner):
    finding = runner.finding_at(marked(RUNNER, "USE delegated"))
    assert finding.origin_lines & marked(RUNNER, "ORIGIN delegated")
    names = [event["tensor"]["name"] for event in finding["history"] if "tensor" in event]
    assert (names[0], names[-1]) == ("delegated.input0", "delegated.output0")


@pytest.mark.parametrize(
    ("marker", "name"), [("named", "scratch"), ("helper", "padding"), ("unnamed", "forward.value")]
)
def test_an_exported_stack_gives_the_name_and_the_line(runner, marker, name):
    finding = runner.finding_at(marked(RUNNER, f"USE {marker}"))
    assert finding.origin["tensor"]["name"].startswith(name)
    assert finding.origin_lines >= marked(TRACED, f"ORIGIN {marker}") | marked(RUNNER, "RUN traced")
    assert f"# ORIGIN {marker}" in finding["text"]


def test_only_the_last_instruction_of_a_line_gets_its_name(runner):
    history = runner.finding_at(marked(RUNNER, "USE unnamed"))["history"]
    assert {event["tensor"]["name"] for event in history if "tensor" in event} == {"mixed"}


def test_delegates_branches_and_state_give_no_other_finding(runner):
    assert len(runner.findings) == 5, runner.stderr
    assert "not recognised" not in runner.stderr
