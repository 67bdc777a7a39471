"""Each supported CPython, and NumPy as conda-forge and its own makers build it."""

import pytest

from harness import run_tool
from module_paths import ModulePaths
from numpy_checks import NumpyChecks
from python_frames import SOURCE, PythonFrames
from tensor_harness import forking_python

PYTHONS = {f"python3{minor}": {"conda": [f"python=3.{minor}", "numpy"]} for minor in range(10, 15)}
NUMPYS = PYTHONS | {"numpy-wheel": {"pip": ["numpy"]}, "numpy1-wheel": {"pip": ["numpy<2"]}}
UNKNOWN_PYTHONS = {"python39": ["python=3.9"], "python-free-threaded": ["python-freethreading"]}


class TestFrames(PythonFrames, ModulePaths):
    @pytest.fixture(scope="class", params=PYTHONS)
    @classmethod
    def interpreter(cls, request, install):
        return install(request.param, **PYTHONS[request.param]) / "bin/python"


class TestNumpy(NumpyChecks):
    @pytest.fixture(scope="class", params=NUMPYS)
    @classmethod
    def python(cls, request, install):
        prefix = install(request.param, **NUMPYS[request.param])
        with forking_python(prefix / "bin/python", "numpy", "undefgrind", "tempfile", "pkgutil") as python:
            yield python


@pytest.mark.parametrize("name", UNKNOWN_PYTHONS)
def test_an_unknown_python_is_checked_without_its_lines(install, name):
    run = run_tool(install(name, conda=UNKNOWN_PYTHONS[name]) / "bin/python", "-S", SOURCE)
    assert run.stderr.count("This version of Python is not recognised") == 1
    assert any(finding["kind"] == "SyscallParam" and finding.origin["kind"] == "heap" for finding in run.findings)
    assert not any("python_stack" in finding["use"] for finding in run.findings)
