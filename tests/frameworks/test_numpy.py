"""NumPy, Python's frames and the array API, on the interpreter that runs the tests."""

import json
import sys

import numpy as np
import pytest

import undefgrind
from module_paths import ModulePaths, run_on_stand_in
from numpy_checks import PROGRAMS, NumpyChecks
from python_frames import PythonFrames
from tensor_harness import forking_python


class TestFrames(PythonFrames, ModulePaths):
    @pytest.fixture(scope="class")
    @classmethod
    def interpreter(cls):
        return sys.executable


class TestNumpy(NumpyChecks):
    @pytest.fixture(scope="class")
    @classmethod
    def python(cls):
        with forking_python(sys.executable, "numpy", "undefgrind", "tempfile", "pkgutil") as python:
            yield python

    def test_slices_and_index_agree_with_the_mask(self, python):
        run = python.run(PROGRAMS / "numpy_slices.py")
        masks = json.loads(run.stdout)
        for finding in run.findings:
            tensor = finding.origin["tensor"]
            mask = np.array(masks.pop(tensor["name"]))
            covered = np.zeros(tensor["shape"], dtype=int)
            for box in tensor["unwritten"]:
                covered[eval(f"np.s_{box}")] += 1
            assert mask[tuple(finding.origin["index"])], tensor
            assert tensor["unwritten_elements"] == mask.sum(), tensor
            assert (covered <= mask).all() if tensor.get("unwritten_truncated") else (covered == mask).all(), tensor
        assert not masks


def test_the_api_is_harmless_outside_the_tool():
    array = np.arange(6.0).reshape(2, 3)
    assert not undefgrind.is_running()
    assert undefgrind.mark_defined(undefgrind.label(array, "name")) is array
    undefgrind.assert_defined(undefgrind.mark_undefined(array))
    assert undefgrind.undefined_mask(array).tolist() == [[False] * 3] * 2
    assert undefgrind.undefined_mask(b"abc").shape == (3,)
    assert array.sum() == 15


def test_another_layout_of_pytorch_gets_a_notice_and_no_paths():
    run = run_on_stand_in(sys.executable, "-DOTHER_LAYOUT")
    assert run.stderr.count("c10::TensorImpl has another layout") == 1
    [finding] = run.findings
    assert (finding.origin["tensor"].get("name"), finding.origin["tensor"]["shape"]) == (None, [1])
