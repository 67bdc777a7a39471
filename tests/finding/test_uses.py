"""What counts as a use, where its value came from, and invalid frees."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool

USES = Path(__file__).parent / "programs/uses.c"
FREES = Path(__file__).parent / "programs/invalid_free.cpp"

# marker: (kind, origin's kind, offset)
EXPECTED = {
    "branch": ("UninitCondition", "heap", 12),
    "load": ("UninitValue", "client", 0),
    "store": ("UninitValue", "client", 0),
    "jump": ("UninitValue", "client", 0),
    "argument": ("SyscallParam", "client", 0),
    "buffer": ("SyscallParam", "heap", 7),
    "check": ("ClientCheck", "heap", 9),
    "arithmetic": ("UninitCondition", "heap", 24),
    "lanes": ("UninitCondition", "heap", 24),
    "bits": ("UninitCondition", "heap", 5),
    "atomic": ("UninitCondition", "heap", 16),
    "reused": ("UninitCondition", "heap", 44),
    "freed": ("UninitCondition", "freed", 36),
    "remapped": ("UninitCondition", "heap", 16),
    "thread": ("UninitCondition", "heap", 28),
    "signal": ("UninitCondition", "heap", 16),
    "signal vector": ("UninitCondition", "heap", 24),
    "repeated": ("UninitCondition", "heap", 0),
}


@pytest.fixture(scope="module", params=["yes", "no"])
def run(request):
    return run_tool(compile_program(USES, flags=["-pthread"]), options=[f"--speculate={request.param}"])


@pytest.mark.parametrize("name", EXPECTED)
def test_use_is_traced_to_its_byte(run, name):
    finding = run.finding_at(marked(USES, f"USE {name}"))
    assert (finding["kind"], finding.origin["kind"], finding.origin["offset"]) == EXPECTED[name]
    assert finding.origin_lines & marked(USES, f"ORIGIN {name}")


def test_nothing_else_is_a_use(run):
    assert len(run.findings) == len(EXPECTED), run.stderr


@pytest.mark.parametrize("name", ["reused", "thread"])
def test_history_outlives_the_source(run, name):
    finding = run.finding_at(marked(USES, f"USE {name}"))
    assert finding.read_lines & finding.copy_lines & marked(USES, f"COPY {name}")


def test_freed_block_shows_its_free(run):
    stack = run.finding_at(marked(USES, "USE freed")).origin["freed"]["stack"]
    assert {(frame.get("file"), frame.get("line")) for frame in stack} & marked(USES, "FREE freed")


def test_uses_of_one_cause_are_counted(run):
    [summary] = run.records_of("summary")
    assert summary["uses"][run.finding_at(marked(USES, "USE repeated"))["fingerprint"]] == 100


def test_invalid_frees_are_reported_and_survived():
    run = run_tool(compile_program(FREES), options=["--error-exitcode=7"], status=7)
    assert run.stdout == "0 1 1\n"
    names = ["double", "inside", "stack", "global", "wild", "realloc", "delete"]
    assert [run.finding_at(marked(FREES, f"USE {name}")) for name in names] == run.findings
    assert {finding["kind"] for finding in run.findings} == {"InvalidFree"}
    assert run.findings[0].origin_lines & marked(FREES, "ORIGIN double")


def test_lazy_binding_adds_no_copy(tmp_path):
    source = tmp_path / "lazy.c"
    source.write_text(
        "#include <math.h>\n#include <stdlib.h>\n"
        "int main(void) { double *x = malloc(8); if (ldexp(*x, 3) > 1) return rand() != 0; }\n"
    )
    run = run_tool(compile_program(source, flags=["-fno-builtin", "-Wl,-z,lazy"]), status=None)
    [finding] = run.findings
    frames = [event["stack"][0] for event in finding["history"]]
    assert not [frame for frame in frames if "ld-linux" in frame["object"]]
