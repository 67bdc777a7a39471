"""The search gives each block the kind that Memcheck gives it."""

import re
from pathlib import Path

import pytest
from leak_runs import EVERY_KIND, KINDS, STEPS, headlines, run_memcheck, run_steps, totals

from harness import compile_program, marked, run_tool

SHAPES = Path(__file__).parent / "programs/shapes.cpp"
MARKERS = [
    pytest.param(number, re.findall(r"(\w+): ", match[1]), id=match[1])
    for number, line in enumerate(SHAPES.read_text().splitlines(), 1)
    if (match := re.search(rf"// ((?:{'|'.join(KINDS)}): .*)", line))
]


def kinds_at(run, line):
    return sorted(finding["kind"] for finding in run.findings_at({(SHAPES.name, line)}))


class TestShapes:
    @pytest.fixture(scope="class", params=["gcc-O0", pytest.param("clang-O0", marks=pytest.mark.slow)])
    @classmethod
    def program(cls, request):
        return compile_program(SHAPES, build=request.param, flags=["-pthread"])

    @pytest.fixture(scope="class")
    @classmethod
    def run(cls, program):
        return run_tool(program, options=["--check=leaks", *EVERY_KIND], quiet=False)

    @pytest.mark.parametrize(("line", "kinds"), MARKERS)
    def test_kind(self, run, line, kinds):
        assert kinds_at(run, line) == [KINDS[kind] for kind in kinds]

    def test_memcheck_has_the_same_loss_records(self, run, program):
        peer = run_memcheck(program, options=EVERY_KIND)
        assert headlines(run) == headlines(peer)
        assert totals(run) == totals(peer)

    def test_the_summary_names_the_heuristics(self, run):
        lines = re.findall(r"(?m)^==\d+== {25}(\w+) *: (\d+) bytes in 1 blocks", run.stderr)
        assert lines == [("stdstring", "35"), ("length64", "48"), ("newarray", "20"), ("multipleinheritance", "32")]

    def test_a_heuristic_can_be_turned_off(self, program):
        run = run_tool(program, options=["--check=leaks", "--leak-check-heuristics=length64,stdstring"])
        for heuristic, is_on in [("length64", 1), ("stdstring", 1), ("newarray", 0), ("multipleinheritance", 0)]:
            [(_, line)] = marked(SHAPES, f"reachable: {heuristic}")
            assert kinds_at(run, line) == ([] if is_on else ["Leak_PossiblyLost"])


def test_untouched_memory_is_not_read():
    """There are a million such pages. Each one that was read would be a fault."""
    [faults] = re.findall(r"faults (\d+)", run_steps("untouched").stdout)
    assert int(faults) < 5000


def test_no_32_bit_number_passes_for_a_pointer():
    run = run_tool(compile_program(SHAPES.with_name("numbers.c")), options=["--check=leaks"], quiet=False)
    assert totals(run)["definitely lost"][1] == 4


def test_a_dangling_pointer_hides_no_leak():
    finding = run_steps("dangling").finding_at(marked(STEPS, "behind a dangling pointer"))
    assert finding["leak"]["blocks"] == 4


def test_the_libraries_free_their_own_blocks():
    run = run_steps("counts", quiet=False)
    assert "All heap blocks were freed -- no leaks are possible" in run.stderr


def test_a_forked_child_sees_shared_memory_and_flushes_nothing():
    run = run_steps("fork", options=["--error-exitcode=9"])
    run.assert_clean()
    assert run.stdout == "once\nchild 0\n"


def test_a_crash_still_gets_its_search():
    run = run_steps("frame", "crash", status=-11)
    assert run.finding_at(marked(STEPS, "frame"))["kind"] == "Leak_DefinitelyLost"
