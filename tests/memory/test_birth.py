"""Which memory starts undefined, and which defined."""

from pathlib import Path

import pytest

from harness import compile_program, run_tool

MIB = 1 << 20
LARGE = f"{20 * MIB + 1} undefined, 1 defined"
EXPECTED = {
    **dict.fromkeys(["malloc", "new", "new[]", "nothrow new", "nothrow new[]", "realloc of nothing"], "13 undefined"),
    **dict.fromkeys(["memalign", "valloc", "posix_memalign", "failed read", "reallocarray of nothing"], "13 undefined"),
    **dict.fromkeys(["aligned new", "aligned new[]", "aligned nothrow new", "aligned_alloc"], "128 undefined"),
    **dict.fromkeys(["static", "calloc"], "13 defined"),
    **dict.fromkeys(["realloc to more", "realloc to less and more", "reallocarray"], "5 defined, 8 undefined"),
    "large malloc": f"{LARGE}, {16 * MIB - 2} undefined",
    "large realloc": f"{LARGE}, {20 * MIB - 2} undefined",
    "large calloc": f"{36 * MIB} defined",
    "pvalloc": "4096 undefined",
    "brk": "100 undefined",
    **dict.fromkeys(["mmap", "committed reservation", "shmat"], "4096 defined"),
    **dict.fromkeys(["mmap over undefined", "MADV_DONTNEED"], "4096 defined, 4096 undefined"),
    "mremap": "5 defined, 4091 undefined, 4096 defined",
    "mprotect": "5 defined, 4091 undefined",
    **dict.fromkeys(["socketpair", "fstat"], "8 defined"),
    "short read": "5 defined, 8 undefined",
    "readv": "2 defined, 4 undefined, 3 defined, 4 undefined",
    "frame": "24 undefined",
    "large frame": "100000 undefined",
    "red zone": "32 undefined",
    **dict.fromkeys(["first array", "array of variable length", "alloca"], "200 undefined"),
}


@pytest.fixture(scope="module", params=["yes", "no"])
def states(request):
    program = compile_program(Path(__file__).parent / "programs/birth.cpp", flags=["-std=c++17"])
    run = run_tool(program, options=[f"--speculate={request.param}"])
    run.assert_clean()
    return dict(line.split(": ") for line in run.stdout.splitlines())


@pytest.mark.parametrize("source", EXPECTED)
def test_state_at_birth(states, source):
    assert states[source] == EXPECTED[source]
