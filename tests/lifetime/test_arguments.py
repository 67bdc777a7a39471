"""--check=arguments reports undefined scalars that cross a call, and nothing else that does."""

from functools import cache
from pathlib import Path

import pytest

from harness import BUILDS, compile_program, marked, run_tool

SOURCE = Path(__file__).parent / "programs/arguments.c"

# Each member goes to the parameter of the same name.
IN_EVERY_BUILD = ["weight", "share"]
UNOPTIMISED = ["urgent", "owner", "seventh", "grade"]
RESULTS = ["result", "ratio"]


@cache
def run_of(build, *options):
    return run_tool(compile_program(SOURCE, build=build), options=["--check=arguments", *options])


@pytest.mark.parametrize("build", BUILDS)
def test_names_the_member_and_the_parameter(build):
    for name in IN_EVERY_BUILD + UNOPTIMISED * build.endswith("O0"):
        finding = run_of(build).finding_at(marked(SOURCE, f"USE {name}"))
        assert (finding["kind"], finding["use"]["parameter"]) == ("UninitArgument", name)
        assert finding.origin["field"] == f"job::{name}"
        assert f"It is passed as the parameter {name} of take_" in finding["text"]


@pytest.mark.parametrize("build", ["gcc-O0", "clang-O0"])
def test_reports_results(build):
    for name in RESULTS:
        finding = run_of(build).finding_at(marked(SOURCE, f"USE {name}"))
        assert (finding["kind"], finding.origin["field"]) == ("UninitReturn", f"job::{name}")
        assert "It is returned from give_" in finding["text"]


@pytest.mark.parametrize("build", BUILDS)
def test_padding_unused_registers_and_partly_filled_structs_are_no_findings(build):
    bugs = set().union(*(marked(SOURCE, f"USE {name}") for name in IN_EVERY_BUILD + UNOPTIMISED + RESULTS))
    assert run_of(build).findings == run_of(build).findings_at(bugs)


def test_is_off_by_default():
    run_tool(compile_program(SOURCE)).assert_clean()


@pytest.mark.parametrize(("kind", "left"), [("Argument", "UninitReturn"), ("Return", "UninitArgument")])
def test_a_suppression_names_one_kind(tmp_path, kind, left):
    entries = tmp_path / "kind.supp"
    entries.write_text(f"{{\n  calls\n  undefgrind:{kind}\n  ...\n  fun:bugs\n}}\n")
    assert {finding["kind"] for finding in run_of("gcc-O0", f"--suppressions={entries}").findings} == {left}
