"""A version that is not recognised is announced once, and its memory keeps plain heap origins."""

from pathlib import Path

from harness import compile_program, marked, run_tool

SOURCE = Path(__file__).parent / "programs/unknown_frameworks.c"


def test_falls_back_and_says_so_once():
    libraries = [
        compile_program(SOURCE, flags=["-DLIBRARY", "-shared", "-fPIC", f"-Wl,-soname,{name}"], name=name)
        for name in ("_multiarray_umath.so", "libtorch_cpu.so")
    ]
    paths = [f"-Wl,-rpath,{library.parent}" for library in libraries]
    run = run_tool(compile_program(SOURCE, flags=["-Wl,--no-as-needed", *libraries, *paths]))
    for framework in ("Python", "NumPy", "PyTorch"):
        assert run.stderr.count(f"This version of {framework} is not recognised") == 1, run.stderr
    origin = run.finding_at(marked(SOURCE, "USE")).origin
    assert (origin["kind"], origin["offset"]) == ("heap", 3)
