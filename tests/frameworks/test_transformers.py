"""A real pretrained model, which Transformers downloads from the Hugging Face Hub."""

from pathlib import Path

import pytest

from harness import run_command
from tensor_harness import forking_python

SOURCE = Path(__file__).parent.parent / "python_programs/transformers_gpt2.py"


@pytest.fixture(scope="module")
def interpreter(install):
    prefix = install("transformers", conda=["python=3.12", "pytorch-cpu=2.13", "numpy", "pip"], pip=["transformers"])
    return prefix / "bin/python"


@pytest.fixture(scope="module")
def native(interpreter):
    """This run also fetches the model, so that those under the tool need no network."""
    return run_command(interpreter, SOURCE, "whole", timeout=1800)


@pytest.fixture(scope="module")
def python(interpreter, native):
    environment = {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}
    with forking_python(interpreter, "transformers.models.gpt2.modeling_gpt2", env=environment) as python:
        yield python


def test_the_whole_model_is_clean_and_gives_its_native_output(python, native):
    run = python.run(SOURCE, "whole", timeout=1800)
    run.assert_clean()
    assert run.stdout == native.stdout
    assert not run.records_of("notice")


@pytest.mark.parametrize(
    ("scenario", "name", "shape"),
    [("transformer.h.3.mlp.c_fc.weight",) * 2 + ([768, 3072],), ("tempered", "temperature", [1])],
)
def test_a_weight_that_is_not_loaded_is_one_finding_with_its_path(python, scenario, name, shape):
    run = python.run(SOURCE, scenario, timeout=1800)
    assert [(f.origin["tensor"].get("name"), f.origin["tensor"]["shape"]) for f in run.findings] == [(name, shape)]
    assert "probably" not in run.findings[0]["message"]
