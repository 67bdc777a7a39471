"""Every cause in a buffer is reported, however short it is and wherever it lies."""

from pathlib import Path

import pytest

from harness import compile_program, marked, run_tool

SOURCE = Path(__file__).parent / "programs/buffers.c"


@pytest.fixture(scope="module")
def run():
    return run_tool(compile_program(SOURCE))


def test_short_causes_in_a_long_unwritten_stretch(run):
    findings = run.findings_at(marked(SOURCE, "USE stretch"))
    assert [finding["use"]["offset"] for finding in findings] == [0, 3000005, (8 << 20) - 2]
    for finding, name in zip(findings, ["image", "version", "checksum"], strict=True):
        assert finding.origin_lines & marked(SOURCE, f"ORIGIN {name}")


def test_a_short_cause_in_a_long_copy(run):
    assert [finding["use"]["offset"] for finding in run.findings_at(marked(SOURCE, "USE copy"))] == [0, 5000002]


def test_a_member_that_only_one_element_lacks(run):
    assert sorted(run.finding_at(marked(SOURCE, "USE pixels"))["use"]["undefined_members"]) == ["alpha", "blue"]


def test_a_suppressed_member_hides_no_other(tmp_path):
    (tmp_path / "alpha.supp").write_text("{\n alpha\n undefgrind:Any\n field:pixel::alpha\n}\n")
    run = run_tool(compile_program(SOURCE), options=[f"--suppressions={tmp_path / 'alpha.supp'}"])
    assert run.finding_at(marked(SOURCE, "USE pixels")).origin["field"] == "pixel::blue"


def test_any_number_of_sources(run):
    assert len(run.findings_at(marked(SOURCE, "USE many"))) == 18
