"""The shortcuts for hot loops on undefined data leave the bits, origins and histories that the plain steps do.

--fast-code=no turns off replays, strided origins, the quick reads and writes, and the reuse of a site's last stack.
"""

import re
from functools import cache
from pathlib import Path

import pytest

from harness import compile_program, require_cpu, run_tool

SOURCE = Path(__file__).parent / "programs/hot_loops.c"
COUNT, WRITTEN, PARTLY_WRITTEN, FOREIGN = 1 << 14, 12000, 13001, 14000
ELEMENTS = [11000, 11001, 11002, 11003, WRITTEN, PARTLY_WRITTEN, FOREIGN, COUNT - 1]
INPUT_BYTES = {
    "float_to_byte": 4,
    "double_to_byte": 8,
    "float_to_short": 4,
    "int_to_byte": 4,
    "int_to_short": 4,
    "short_to_byte": 2,
    "byte_to_short": 1,
    "byte_to_float": 1,
    "masked": 4,
    "in_place": 4,
}


@pytest.fixture(
    params=[
        "gcc-O3 -mavx2",
        "clang-O2",
        pytest.param("gcc-O1", marks=pytest.mark.slow),
        pytest.param("gcc-O0", marks=pytest.mark.slow),
        pytest.param("clang-O3 -mavx2", marks=pytest.mark.slow),
    ]
)
def build(request):
    require_cpu("avx2")
    return request.param


@cache
def logs(build, fast_code="yes"):
    """For each scenario, the hash of its bits and then what the tool says about each byte."""
    name, *flags = build.split()
    run = run_tool(compile_program(SOURCE, build=name, flags=flags), options=[f"--fast-code={fast_code}"])
    text = re.sub(r"^\*\*\d+\*\* ", "", run.stderr, flags=re.MULTILINE)
    text = re.sub(r"(The byte at|Address) 0x\w+", "#", text)
    parts = [part.split("\n", 1) for part in text.split("@ ")[1:]]
    return {name: log.split("\n#") for name, log in parts}


def sources(log):
    """For each byte None if it is defined, or else the size of its source and its offset there."""
    found = [re.search(r"[Bb]ytes? (\d+)\S* of an? (\d+)-byte|len 1 defined", text) for text in log[1:]]
    return [(int(match[2]), int(match[1])) if match[1] else None for match in found]


def test_they_change_no_bit_origin_or_history(build):
    assert len(logs(build)) == 18
    assert logs(build) == logs(build, "no")


def test_each_element_is_traced_to_its_own_input(build):
    for name, size in INPUT_BYTES.items():
        expected = {element: (size * COUNT, size * element) for element in ELEMENTS}
        expected |= {WRITTEN: None, FOREIGN: (1000, 64)} | ({11002: None} if name == "masked" else {})
        assert sources(logs(build)[name]) == list(expected.values()), name
    assert sources(logs(build)["reversed"]) == [(4 * COUNT, 4 * (COUNT - 1 - element)) for element in ELEMENTS]


def test_garbage_cancels_only_where_it_is_equal(build):
    assert [source is None for source in sources(logs(build)["twins"])] == [element == 11002 for element in ELEMENTS]


def test_sorted_records_are_traced_to_their_first_places(build):
    for size, last in [(6, 4), (12, 8), (40, 32), (41, 40)]:
        expected = [(400 * size, place * size + last) for place in range(1, 400, 99)]
        assert sources(logs(build)[f"sort_{size}"]) == expected


def test_a_rare_caller_gets_its_own_stack(build):
    callers = [set(re.findall(r"(\w+)_caller", text)) for text in logs(build)["callers"][1:]]
    assert callers == [{"usual"}, {"rare"}, {"usual"}]


def test_a_load_of_one_double_can_start_again(build):
    assert sources(logs(build)["one_double"]) == [(1000, 40), None]
