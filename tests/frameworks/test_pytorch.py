"""PyTorch from Python and from C++, as conda-forge and its own makers build it."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool
from tensor_harness import CASES, cases, check_case, forking_python

ENVIRONMENTS = {
    "torch": {"conda": ["python=3.12", "pytorch-cpu=2.13", "numpy"]},
    "torch-wheel": {"pip": ["torch", "numpy"]},
}
PROGRAMS = Path(__file__).parent.parent / "python_programs"


@pytest.fixture(scope="module", params=ENVIRONMENTS)
def prefix(request, install):
    return install(request.param, **ENVIRONMENTS[request.param])


@pytest.fixture(scope="module")
def python(prefix):
    with forking_python(prefix / "bin/python", "torch", "undefgrind") as python:
        yield python


@pytest.mark.parametrize("case", cases("torch_*.py"), ids=lambda case: case.stem)
def test_case(python, case):
    check_case(case, lambda fixed: python.run(case, *["fixed"] * fixed))


def test_history_names_each_tensor(python):
    [finding] = python.run(CASES / "torch_copy_chain.py").findings
    tensors = [event["tensor"] for event in finding["history"] if "tensor" in event]
    assert [(tensor["name"], tensor["dtype"], tensor["shape"]) for tensor in tensors[:3]] == [
        ("twin", "float32", [5, 7]),
        ("dest", "float32", [7, 5]),
        ("wide", "float64", [7, 5]),
    ]


def test_describes_each_kind_of_tensor(python):
    source = PROGRAMS / "torch_kinds.py"
    run = python.run(source)
    expected = {
        "channels": ("float32", [2, 3, 4, 5], [0, 1, 0, 0], ["[:, 1, :, :]"]),
        "strided": ("int64", [2, 3], [1, 2], ["[1, 2]"]),
        "like": ("bfloat16", [4, 3], [3, 0], ["[3, :]"]),
        "resized": ("int16", [3, 5], [2, 0], ["[2, :]"]),
        "flags": ("bool", [9], [6], ["[6]"]),
        "legacy": ("float32", [2, 2], [0, 0], ["[:, :]"]),
        "scale": ("float32", [6], [0], ["[:]"]),
        "net.0.weight": ("float32", [3, 2], [0, 0], ["[:, :]"]),
    }
    for name, wanted in expected.items():
        origin = run.finding_at(marked(source, f"USE {name}")).origin
        tensor = origin["tensor"]
        assert (tensor["framework"], tensor["name"]) == ("PyTorch", name)
        assert (tensor["dtype"], tensor["shape"], origin["index"], tensor["unwritten"]) == wanted
    assert len(run.findings) == len(expected), run.stderr
    assert "not recognised" not in run.stderr


def test_libtorch(prefix):
    [torch] = {path.resolve() for path in prefix.glob("lib/python3.*/site-packages/torch")}
    root = prefix if (prefix / "lib/libtorch_cpu.so").exists() else torch
    flags = ["-std=c++20", f"-isystem{root}/include", f"-L{root}/lib", f"-Wl,-rpath,{root}/lib", "-ltorch_cpu", "-lc10"]
    case = CASES / "libtorch_rows.cpp"
    program = compile_program(case, flags=[*flags, "-Wl,--allow-shlib-undefined"])
    check_case(case, lambda fixed: run_tool(program, *["fixed"] * fixed, timeout=900))
