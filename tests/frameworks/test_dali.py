"""DALI's CPU pipelines, on conda-forge's build and on NVIDIA's wheel."""

from pathlib import Path

import pytest

from harness import compile_program, marked, output_of
from tensor_harness import cases, check_case, forking_python

PROGRAMS = Path(__file__).parent / "programs"
ENVIRONMENTS = {
    "dali-conda": {"conda": ["python=3.11", "nvidia-dali-python=1.53", "numpy"]},
    "dali-pypi": {"pip": ["nvidia-dali-cuda120==2.4.0", "numpy"]},
}


@pytest.fixture(scope="module", params=ENVIRONMENTS)
def interpreter(request, install):
    return install(request.param, **ENVIRONMENTS[request.param]) / "bin/python"


@pytest.fixture(scope="module")
def python(interpreter):
    with forking_python(interpreter, "numpy", "nvidia.dali") as python:
        yield python


@pytest.fixture(scope="module")
def plugin(interpreter, cuda_headers):
    script = "import nvidia.dali.sysconfig as s; print(*s.get_compile_flags(), *s.get_link_flags())"
    flags = [
        "-std=c++20",
        "-shared",
        "-fPIC",
        "-g0",
        f"-I{cuda_headers}",
        *output_of(interpreter, "-c", script).split(),
    ]
    return compile_program(PROGRAMS / "dali_plugin.cpp", flags=flags, name="libforgetful.so")


@pytest.mark.parametrize("case", cases("dali_*.py"), ids=lambda case: case.stem)
def test_case(python, case):
    check_case(case, lambda fixed: python.run(case, *["fixed"] * fixed))


@pytest.mark.parametrize("executor", ["dynamic", "static"])
def test_an_output_is_fresh_in_each_iteration(python, plugin, executor):
    script = PROGRAMS / "dali_plugin.py"
    run = python.run(script, str(plugin), executor)
    assert len(run.findings) == 1, run.stderr
    finding = run.finding_at(marked(script, "USE"))
    origin = finding.origin
    assert origin["tensor"].items() >= {"framework": "DALI", "name": "counts", "dtype": "int16"}.items()
    assert (origin["tensor"]["shape"], origin["index"]) == ([3, 5], [2, 4])
    receiver = next(event["tensor"] for event in finding["history"] if "tensor" in event)
    assert "Arithmetic" in receiver["name"]
