"""ggml, as llama.cpp installs it."""

import pytest

from harness import compile_program, run_tool
from tensor_harness import cases, check_case

ENVIRONMENTS = {"ggml-conda": ["llama.cpp=9222=cpu*"], "ggml-old": ["llama.cpp=5649=cpu*"]}


@pytest.fixture(scope="module", params=ENVIRONMENTS)
def flags(request, install):
    prefix = install(request.param, conda=ENVIRONMENTS[request.param])
    return [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lggml-base", "-lggml-cpu"]


@pytest.mark.parametrize("case", cases("ggml_*.c"), ids=lambda case: case.stem)
def test_case(flags, case):
    check_case(case, lambda fixed: run_tool(compile_program(case, build="gcc-O2", flags=flags + ["-DFIXED"] * fixed)))
