"""The rules, against the CPU and against the installed VEX."""

import re
from pathlib import Path

import pytest
from hardware import CPU_FLAGS, HERE, Experiment, counts, totals
from instructions import FAMILIES

from harness import (
    ROOT,
    build_folder,
    compile_program,
    launcher,
    output_of,
    require_cpu,
    run_command,
    run_tool,
    valgrind,
    valgrind_variable,
)

TOOL = ROOT / "vgtool/tool"


@pytest.fixture(scope="module")
def experiment():
    require_cpu(*CPU_FLAGS)
    return Experiment(cases_per_instruction=24)


@pytest.fixture(scope="module", params=["yes", "no"])
def run(experiment, request):
    return experiment.under_undefgrind(f"--speculate={request.param}")


@pytest.mark.parametrize("family", FAMILIES)
def test_no_varying_bit_is_called_defined(run, family):
    assert totals(run)[family]["varying"] > 0
    assert not [text for name, text, bits in counts(run) if name == family and bits["missed"]], run.stderr[-3000:]


@pytest.mark.parametrize("family", FAMILIES)
def test_origins_come_from_operands_that_reach_the_result(run, family):
    assert totals(run)[family]["traced"] > 0
    assert not [text for name, text, bits in counts(run) if name == family and bits["misblamed"]], run.stderr[-3000:]


def test_no_instruction_is_less_exact_than_under_memcheck(experiment, run):
    """Leaves out those for which Memcheck is unsound."""
    pairs = zip(counts(run), counts(experiment.under_memcheck()), strict=True)
    assert not [
        text
        for (_, text, ours), (*_, theirs) in pairs
        if ours["needless"] > theirs["needless"] and not theirs["missed"]
    ]


def test_strict_calls_no_bit_defined_that_memcheck_does_not(experiment):
    theirs = list(experiment.shadows(valgrind()))

    def more_exact(*options):
        pairs = zip(experiment.shadows(launcher(), *options), theirs, strict=True)
        return sorted({text for (text, ours), (_, memchecks) in pairs if memchecks & ~ours})

    assert more_exact()
    # Memcheck lets garbage in one saved x87 register spoil all the others, which the program never uses it for.
    assert not [text for text in more_exact("--strict=yes") if "rstor" not in text]


def test_origins_keep_their_offsets():
    source = HERE / "positions.c"
    expected = {f"check_{name}": int(offset) for offset, name in re.findall(r"FROM\((\d+), (\w+),", source.read_text())}
    findings = run_tool(compile_program(source)).findings
    assert {finding["use"]["stack"][0]["function"]: finding.origin["offset"] for finding in findings} == expected


def test_just_the_expected_bits_are_undefined():
    rows = [line.split() for line in run_tool(compile_program(HERE / "exact.c")).stdout.splitlines()]
    assert rows
    assert {name: found for name, _, found in rows} == {name: expected for name, expected, _ in rows}


def test_all_that_vex_emits_has_a_rule():
    sources = [HERE / "coverage.c", TOOL / "lookahead/lift.c", TOOL / "arch/amd64/parts.c"]
    sources += TOOL.glob("rules/**/table.c")
    flags = output_of("make", "-s", "-C", build_folder(), "print-tool-flags").split()
    flags = [flag for flag in flags if flag.startswith("-DVG")]
    flags += [
        f"-I{folder}" for folder in [TOOL, *TOOL.glob("*/amd64"), build_folder(), valgrind_variable("includedir")]
    ]
    # The tables only take the addresses of the rules, so those can be left out.
    flags += ["-Wl,--unresolved-symbols=ignore-all"]
    flags += [Path(valgrind_variable("libdir")) / "valgrind/libvex-amd64-linux.a"]
    lines = set(run_command(compile_program(*sources, build="gcc-O1", flags=flags)).stdout.splitlines())
    assert {"Add8x32 rule", "MAddF64 rule", "PRemF64 rule", "amd64g_dirtyhelper_AES rule"} <= lines
    assert not {line for line in lines if not line.endswith(" rule")}
