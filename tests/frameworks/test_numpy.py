"""NumPy, Python's frames and the array API, on the interpreter that runs the tests."""

import json
import sys

import numpy as np
import pytest

import undefgrind
from harness import ROOT, run_command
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
    [notice] = run.records_of("notice")
    assert "c10::TensorImpl has another layout" in notice["message"]
    [finding] = run.findings
    assert (finding.origin["tensor"].get("name"), finding.origin["tensor"]["shape"]) == (None, [1])


def test_an_entry_of_the_first_release_still_covers_its_whole_line_and_says_so(tmp_path):
    run = run_on_stand_in(sys.executable)
    [old] = {fingerprint for finding in run.findings for fingerprint in finding["previous_fingerprints"]}
    causes = [finding["fingerprint"] for finding in run.findings]
    assert len(set(causes)) == len(causes) > 10

    report, baseline, suppressions = tmp_path / "report.jsonl", tmp_path / "baseline.json", tmp_path / "old.supp"
    report.write_text("".join(json.dumps(record) + "\n" for record in run.records))

    def compare(fingerprint, status):
        baseline.write_text(json.dumps({"undefgrind_baseline": 1, "findings": [{"fingerprint": fingerprint}]}))
        return run_command(ROOT / "scripts/report", report, "--baseline", baseline, status=status).stdout

    summary = compare(old, status=0)
    assert all(f"may not have been meant for {cause}" in summary for cause in causes)
    assert compare(causes[0], status=1).count("NEW") == len(causes) - 1

    suppressions.write_text(f"{{\nold\nundefgrind:Any\nfingerprint:{old}\n...\n}}\n")
    suppressed = run_on_stand_in(sys.executable, options=[f"--suppressions={suppressions}"])
    suppressed.assert_clean()
    assert all(f"One is fingerprint:{cause}" in suppressed.stderr for cause in causes)
