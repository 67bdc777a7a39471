"""TensorFlow, on conda-forge's build and on Google's wheel."""

from pathlib import Path

import pytest

from harness import marked
from tensor_harness import cases, check_case, forking_python

KINDS = Path(__file__).parent / "programs/tensorflow_kinds.py"
ENVIRONMENTS = {
    "tensorflow-conda": {"conda": ["python=3.12", "tensorflow-cpu=2.19.1"]},
    "tensorflow-pypi": {"pip": ["tensorflow-cpu==2.22.0"]},
}


@pytest.fixture(scope="module", params=ENVIRONMENTS)
def python(request, install):
    prefix = install(request.param, **ENVIRONMENTS[request.param])
    with forking_python(prefix / "bin/python", "tensorflow") as python:
        yield python


@pytest.fixture(scope="module")
def kinds(python):
    return python.run(KINDS)


def receivers(finding):
    return [event["tensor"].get("name") for event in finding["history"] if "tensor" in event]


@pytest.mark.parametrize("case", cases("tensorflow_*.py"), ids=lambda case: case.stem)
def test_case(python, case):
    finding = check_case(case, lambda fixed: python.run(case, *["fixed"] * fixed, timeout=1800))
    if "assign" in case.stem:
        assert {"weights", "state"} & set(receivers(finding)), finding["history"]


@pytest.mark.parametrize(
    ("marker", "name", "dtype", "shape", "index"),
    [
        ("wide", "wide", "uint8", [2, 70000], [1, 66000]),
        ("deep", "deep", "int64", [1, 2, 1, 2, 1, 2, 3], [0, 1, 0, 1, 0, 1, 2]),
        ("scalar", "scalar", "float16", [], []),
        ("variables", "start", "float32", [3, 2], [2, 1]),
        ("stale", "stale", "float32", [512, 1024], [500, 3]),
        ("left", "left", "int32", [2], [1]),
        ("unnamed", "Empty", "int32", [2], [1]),
    ],
)
def test_tensor_and_element(kinds, marker, name, dtype, shape, index):
    origin = kinds.finding_at(marked(KINDS, f"USE {marker}")).origin
    assert origin["tensor"].items() >= {"framework": "TensorFlow", "name": name, "dtype": dtype, "shape": shape}.items()
    assert origin.get("index", []) == index


def test_each_assignment_is_a_copy(kinds):
    finding = kinds.finding_at(marked(KINDS, "USE variables"))
    assert marked(KINDS, "COPY first") | marked(KINDS, "COPY second") <= finding.copy_lines
    assert receivers(finding)[:2] == ["first", "second"]


def test_nothing_else_is_found(kinds):
    assert len(kinds.findings) == 7, kinds.stderr
