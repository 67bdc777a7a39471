"""ONNX Runtime's stripped wheels, with their default options."""

import json
from pathlib import Path

import pytest

from harness import compile_program, marked, output_of, run_tool

PROGRAMS = Path(__file__).parent / "programs"
SCRIPT = PROGRAMS / "onnxruntime_kinds.py"


@pytest.fixture(scope="module", params=["1.32.0", "1.19.2"])
def command(request, install):
    prefix = install(f"onnxruntime-{request.param}", pip=[f"onnxruntime=={request.param}", "onnx", "huggingface_hub"])
    return prefix / "bin/python", SCRIPT, compile_program(PROGRAMS / "onnxruntime_op.c", flags=["-shared", "-fPIC"])


@pytest.fixture(scope="module")
def run(command):
    return run_tool(*command, timeout=900)


@pytest.mark.parametrize(
    ("marker", "name", "index", "unwritten"),
    [
        ("planned", "planned", [3, 5], "[3, :]"),
        ("repeated", "repeated", [2, 1], "[2:, :]"),
        ("arena", "result", [1, 2], "[1:, :]"),
    ],
)
def test_an_output_is_fresh_in_reused_memory(run, marker, name, index, unwritten):
    origin = run.finding_at(marked(SCRIPT, f"USE {marker}")).origin
    expected = {"framework": "ONNX Runtime", "name": name, "dtype": "float32", "shape": [4, 8]}
    assert origin["tensor"].items() >= expected.items()
    assert (origin["index"], origin["tensor"]["unwritten"]) == (index, [unwritten])


@pytest.mark.parametrize(("marker", "name", "op"), [("first", "val_1", "CopyRows"), ("second", "val_3", "OtherRows")])
def test_two_ops_are_two_causes_whatever_their_outputs_are_called(run, marker, name, op):
    tensor = run.finding_at(marked(SCRIPT, f"USE {marker} op")).origin["tensor"]
    assert (tensor["name"], tensor["operation"]) == (name, f"output 0 of {op}")


def test_an_ortvalue_of_the_callers_is_described(run):
    finding = run.finding_at(marked(SCRIPT, "USE value"))
    assert finding.origin_lines & marked(SCRIPT, "ORIGIN value")
    origin = finding.origin
    assert (origin["tensor"]["dtype"], origin["tensor"]["shape"], origin["index"]) == ("int16", [3, 5], [2, 1])


def test_views_subgraphs_and_bound_outputs_are_clean(command, run):
    assert len(run.findings) == 6, run.stderr
    assert not run.records_of("notice")
    assert run.stdout.splitlines()[-4:] == output_of(*command).splitlines()[-4:]


def test_a_real_model_is_clean_and_gives_its_native_output(command):
    python, script = command[0], PROGRAMS / "onnxruntime_minilm.py"
    fetch = "import huggingface_hub as h; print(h.hf_hub_download('Xenova/all-MiniLM-L6-v2', 'onnx/model.onnx'))"
    model = output_of(python, "-c", fetch)
    run = run_tool(python, script, model, timeout=900)
    run.assert_clean()
    assert not run.records_of("notice")
    # Valgrind hides AVX-512, whose kernels add in another order.
    assert json.loads(run.stdout) == pytest.approx(json.loads(output_of(python, script, model)), abs=1e-4)
