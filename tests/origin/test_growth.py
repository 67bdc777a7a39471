"""The tool's memory on long runs. Its time is measured by scripts/bench --scale."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool

SOURCE = Path(__file__).parent / "programs/long_run.c"
slow = pytest.mark.slow


def peak_mib(scenario, count):
    run = run_tool(compile_program(SOURCE, build="gcc-O1"), scenario, count, timeout=900)
    [finding] = run.findings
    assert finding.origin_lines & marked(SOURCE, "ORIGIN")
    assert finding.origin["offset"] == 40
    return int(run.stdout.split()[0]) / 1024


@pytest.mark.parametrize(
    ("scenario", "count"),
    [
        ("stores", 10**7),
        ("allocations", 3 * 10**6),
        ("frames", 10**7),
        pytest.param("stores", 10**8, marks=slow),
        pytest.param("allocations", 10**7, marks=slow),
        pytest.param("frames", 10**8, marks=slow),
    ],
)
def test_memory_for_origins_is_bounded(scenario, count):
    assert peak_mib(scenario, count) < peak_mib(scenario, count // 4) + 32


def test_memory_grows_in_proportion_to_live_blocks():
    """By docs/limits.md a block takes about 230 bytes: 48 for its cell, 3.25 times that for shadow, and its record."""
    usual, tenfold = (peak_mib("live_blocks", count) for count in [10**5, 10**6])
    assert 48 < (tenfold - usual) * 2**20 / (9 * 10**5) < 300
