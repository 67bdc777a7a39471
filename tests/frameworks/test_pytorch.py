"""PyTorch from Python and from C++, as conda-forge and its own makers build it."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from harness import ROOT, compile_program, marked, run_command, run_tool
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
        "permuted": ("float32", [2, 3, 4], [0, 2, 0], ["[:, 2, :]"]),
        "like": ("bfloat16", [4, 3], [3, 0], ["[3, :]"]),
        "resized": ("int16", [3, 5], [2, 0], ["[2, :]"]),
        "flags": ("bool", [9], [6], ["[6]"]),
        "legacy": ("float32", [2, 2], [0, 0], ["[:, :]"]),
        "self.scale": ("float32", [6], [0], ["[:]"]),
        "net.0.weight": ("float32", [3, 2], [0, 0], ["[:, :]"]),
    }
    for name, wanted in expected.items():
        origin = run.finding_at(marked(source, f"USE {name}")).origin
        tensor = origin["tensor"]
        assert (tensor["framework"], tensor["name"]) == ("PyTorch", name)
        assert (tensor["dtype"], tensor["shape"], origin["index"], tensor["unwritten"]) == wanted
    assert len(run.findings) == len(expected), run.stderr
    assert "not recognised" not in run.stderr


def names_of(run):
    return [finding.origin.get("tensor", {}).get("name") for finding in run.findings]


def test_each_missing_parameter_is_a_finding_and_a_series_is_one(python):
    source = PROGRAMS / "torch_models.py"
    run = python.run(source, "separate")
    paths = ["layers.0.fc1.bias", "layers.7.fc2.bias", "layers.9.fc2.bias", "layers.2.norm.weight", "k_cache"]
    assert names_of(run) == [*paths, "rope.inv_freq"], run.stderr
    for path, finding in zip(names_of(run), run.findings, strict=True):
        assert finding.use_lines & marked(source, f"USE {path}")
        assert finding.origin_lines & marked(source, "ORIGIN loaded")
        assert "probably" not in finding["message"]
    assert len({finding["fingerprint"] for finding in run.findings}) == len(run.findings)


def test_a_state_dict_keeps_the_paths_of_a_model_that_is_gone(python):
    run = python.run(PROGRAMS / "torch_models.py", "outlived")
    assert names_of(run) == ["k_cache", "layers.0.fc1.bias", "layers.7.fc2.bias", "layers.9.fc2.bias"], run.stderr


def test_assert_defined_lists_the_entries_of_a_module_and_of_a_state_dict(python):
    assert python.run(PROGRAMS / "torch_models.py", "listed").stdout.splitlines() == [
        "undefined elements in 2 of 194 entries:",
        "  layers.30.fc2.weight: 16 of 16 elements are undefined, the first at [0, 0]",
        "  rope.inv_freq: 4 of 4 elements are undefined, the first at [0]",
        "undefined elements in 1 of 193 entries:",
        "  model.layers.30.fc2.weight: 16 of 16 elements are undefined, the first at [0, 0]",
    ]


def test_the_deterministic_fill_is_no_data_and_stays_in_place(python):
    run = python.run(PROGRAMS / "torch_deterministic.py")
    assert names_of(run) == ["plain", "like", "grown"], run.stderr
    assert [finding.origin["tensor"]["unwritten"] for finding in run.findings] == [["[3]"], ["[1:, :]"], ["[2:]"]]
    assert run.stdout == "[1, 1, 1, 2147483647] [1.0, 1.0, nan, nan, nan]\n"


def test_a_kernels_scratch_buffer_has_no_name(python):
    attention, _ = python.run(PROGRAMS / "torch_scratch.py").findings
    [scratch] = [event["tensor"] for event in attention["history"] if "tensor" in event]
    assert "name" not in scratch and '"out"' not in attention["text"]


def test_saving_leads_with_the_tensor_and_the_users_line(python):
    [(file, line)] = marked(CASES / "torch_saved.py", "USE")
    [finding] = python.run(CASES / file).findings
    lead = f'Unwritten elements of tensor "cache" (PyTorch, float32, shape [40, 30]) are saved at {file}:{line}'
    assert finding["text"].splitlines()[0] == lead


@pytest.mark.parametrize("strategy", ["file_descriptor", "file_system"])
def test_each_bug_in_the_workers_batches_is_one_finding(python, strategy):
    source = PROGRAMS / "torch_workers.py"
    run = python.run(source, strategy, "6")
    assert sorted(names_of(run)) == ["clip", "lengths"], run.stderr
    assert all(f["kind"] == "WorkerBatch" and f.use_lines & marked(source, "USE") for f in run.findings)
    repaired = python.run(source, strategy, "8")
    repaired.assert_clean()
    assert run.stdout == repaired.stdout == "90.0\n" * 4
    assert not run.records_of("notice") + repaired.records_of("notice")


def test_a_tensor_that_another_process_fills_gets_a_notice(python):
    run = python.run(PROGRAMS / "torch_workers.py", "filled by a child")
    run.assert_clean()
    assert [notice["kind"] for notice in run.records_of("notice")] == ["shared_memory"]


@pytest.mark.parametrize(("way", "processes"), [("threads", 1), ("gloo", 2), ("compiled", 1)])
def test_other_ways_to_run_a_model(prefix, python, way, processes):
    source = PROGRAMS / "torch_runtimes.py"
    native = run_command(prefix / "bin/python", source, way, timeout=900)
    run = python.run(source, way, timeout=1800)
    run.assert_clean()
    assert run.stdout == native.stdout
    assert [notice["framework"] for notice in run.records_of("notice")] == ["torch.compile"] * (way == "compiled")
    buggy = python.run(source, way, "bug", timeout=1800)
    assert names_of(buggy) == ["batch"] * processes, buggy.stderr


def test_the_manuals_pytest_command(prefix, tmp_path):
    [command] = re.findall(r"^.*pytest --undefgrind$", (ROOT / "docs/tensors.md").read_text(), re.MULTILINE)
    venv, project = tmp_path / "venv", tmp_path / "project"
    run_command(prefix / "bin/python", "-m", "venv", "--without-pip", venv)
    [packages] = venv.glob("lib/python3.*/site-packages")
    [own] = {path.resolve() for path in prefix.glob("lib/python3.*/site-packages")}
    (packages / "torch.pth").write_text(f"{own}\n")
    run_command(
        sys.executable, "-m", "pip", "--python", venv / "bin/python", "install", "pytest", ROOT / "vgtool/python"
    )
    project.mkdir()
    shutil.copy(PROGRAMS / "torch_project.py", project / "test_model.py")
    environment = {"PATH": f"{venv}/bin:{os.defpath}"}
    run = run_command("sh", "-c", command, cwd=project, env=environment, status=1, timeout=1800)
    assert re.findall(r"^FAILED test_model.py::(\w+)", run.stdout, re.MULTILINE) == ["test_head", "test_loader"]
    assert "2 failed, 1 passed" in run.stdout
    assert 'tensor "head.bias"' in run.stdout and 'tensor "sample"' in run.stdout


def test_libtorch(prefix):
    [torch] = {path.resolve() for path in prefix.glob("lib/python3.*/site-packages/torch")}
    root = prefix if (prefix / "lib/libtorch_cpu.so").exists() else torch
    flags = ["-std=c++20", f"-isystem{root}/include", f"-L{root}/lib", f"-Wl,-rpath,{root}/lib", "-ltorch_cpu", "-lc10"]
    case = CASES / "libtorch_rows.cpp"
    program = compile_program(case, flags=[*flags, "-Wl,--allow-shlib-undefined"])
    check_case(case, lambda fixed: run_tool(program, *["fixed"] * fixed, timeout=900))
