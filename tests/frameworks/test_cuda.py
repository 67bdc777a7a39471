"""The boundary to the GPU, against a stand-in library that is built on the real CUDA headers."""

import re
from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool

PROGRAMS = Path(__file__).parent / "programs"
SOURCE = PROGRAMS / "cuda_copies.c"
STAND_IN = PROGRAMS / "cuda_stand_in.c"
USES = re.findall(r"// USE (\w+) (\d+)$", SOURCE.read_text(), re.MULTILINE)


@pytest.fixture(scope="module", params=["shared", "linked-in-with-per-thread-streams"])
def run(request, cuda_headers):
    flags = [f"-I{cuda_headers}"]
    if request.param == "shared":
        library = compile_program(STAND_IN, flags=[*flags, "-shared", "-fPIC", "-g0", "-s"], name="libcudart.so")
        return run_tool(compile_program(SOURCE, flags=[*flags, library]))
    return run_tool(compile_program(SOURCE, STAND_IN, flags=[*flags, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"]))


@pytest.mark.parametrize(("function", "offset"), USES)
def test_unwritten_bytes_are_found_on_their_way_to_the_device(run, function, offset):
    finding = run.finding_at(marked(SOURCE, f"USE {function} {offset}"))
    assert finding["kind"] == "DeviceCopy"
    assert finding.origin["offset"] == int(offset)
    assert re.fullmatch(rf"{function}(_v2)?(_pt..)?", finding["use"]["stack"][0]["function"])


def test_the_program_tries_every_memset_in_the_headers(cuda_headers):
    headers = "".join((cuda_headers / name).read_text() for name in ("cuda.h", "cuda_runtime_api.h"))
    memsets = {re.sub("Async|_v2", "", name) for name in re.findall(r"API (cu\w*Memset\w*)\(", headers)}
    tried = set(re.findall(r"\bcu\w+", "".join(re.findall(r"WRITES?\(.*", SOURCE.read_text()))))
    assert memsets - tried == {"cudaGraphMemsetNodeGetParams", "cuGraphMemsetNodeGetParams"}


def test_nothing_else_is_found(run):
    assert len(run.findings) == len(USES), run.stderr


def test_pinned_memory_is_traced_to_its_latest_allocation(run):
    assert run.finding_at(marked(SOURCE, "USE cudaMemcpy 40")).origin_lines & marked(SOURCE, "ORIGIN pinned")


def test_a_member_is_blamed_and_not_the_padding_before_it(run):
    assert run.finding_at(marked(SOURCE, "USE cudaMemcpy 16")).origin["field"] == "Launch::bins"
