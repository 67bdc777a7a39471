"""FFI calls in JAX's wheels."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool

PROGRAMS = Path(__file__).parent / "programs"
SCRIPT = PROGRAMS / "jax_kinds.py"


@pytest.fixture(scope="module", params=["0.12.2", "0.6.2"])
def run(request, install):
    prefix = install(f"jax-{request.param}", conda=["python=3.12", "pip"], pip=[f"jax=={request.param}"])
    [include] = prefix.glob("lib/python3.12/site-packages/jaxlib/include")
    flags = ["-std=c++17", "-shared", "-fPIC", f"-I{include}"]
    handlers = compile_program(PROGRAMS / "jax_handlers.cpp", flags=flags)
    return run_tool(prefix / "bin/python", SCRIPT, handlers, timeout=1800)


@pytest.mark.parametrize(
    ("marker", "name", "dtype", "shape", "row"),
    [
        ("reused", "Reused.result0", "float32", [4, 8], 3),
        ("donated", "Donated.result0", "float32", [4, 8], 2),
        ("second", "Split.result1", "int16", [2, 3], 1),
    ],
)
def test_a_result_is_fresh(run, marker, name, dtype, shape, row):
    origin = run.finding_at(marked(SCRIPT, f"USE {marker}")).origin
    assert origin["tensor"].items() >= {"framework": "JAX", "name": name, "dtype": dtype, "shape": shape}.items()
    assert origin["tensor"]["operation"] == f"result {name[-1]} of {name.partition('.')[0]}"
    assert origin["index"][0] == row


def test_aliased_results_lapack_and_the_compiler_are_clean(run):
    assert len(run.findings) == 3, run.stderr
    assert not run.records_of("notice")
