"""What users stored with release 0.1.0 still opens, and still means the same. See README.md."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from subjects import PROGRAMS, STORED, SUBJECTS, command_of

from harness import ROOT, marked, run_command, run_tool

QUICK = ["ordinary-gcc-O0", "ordinary-clang-O2", "without_lines-gcc-O0", "objects-gcc-O0"]
OTHER_BUG = {place for name in ("ordinary.c", "run_mains.c", "arrays.py") for place in marked(PROGRAMS / name, "OTHER")}


def subjects(quick):
    return [pytest.param(subject, marks=[] if subject in quick else pytest.mark.slow) for subject in SUBJECTS]


def report(*arguments, status):
    return run_command(ROOT / "scripts/report", *arguments, status=status)


def entries_of(baseline):
    return json.loads(baseline.read_text())["findings"]


def run_with_other_bug(subject, *options):
    """The run, and its finding of the bug that no stored file knows, in a list. The Rust program has no such bug."""
    run = run_tool(*command_of(subject), "other", options=options)
    other = [f for f in run.findings if f.use_lines & OTHER_BUG or "other_bug" in json.dumps(f["use"])]
    assert len(other) == (subject != "rust"), run.stderr
    return run, other


def test_reports_open_whole_in_every_format(tmp_path):
    outputs = {name: tmp_path / name for name in ("html", "sarif", "junit", "markdown")}
    run = report(STORED, *(f"--{name}={path}" for name, path in outputs.items()), status=1)
    stored = {entry["fingerprint"] for path in STORED.glob("*/baseline.json") for entry in entries_of(path)}
    assert f"Read {len(SUBJECTS)} processes" in run.stdout and f"Failed: {len(stored)} findings\n" in run.stdout
    for text in run.stdout, *(path.read_text() for path in outputs.values()):
        assert not [fingerprint for fingerprint in stored if fingerprint not in text]
    assert len(json.loads(outputs["sarif"].read_text())["runs"][0]["results"]) == len(stored)
    assert len(ElementTree.parse(outputs["junit"]).findall(".//failure")) == len(stored)


@pytest.mark.parametrize("subject", subjects([*QUICK, "fortran", "numpy"]))
def test_only_the_other_bug_is_new_and_an_update_keeps_the_notes(subject, tmp_path):
    baseline = shutil.copyfile(STORED / subject / "baseline.json", tmp_path / "baseline.json")
    notes = {(entry["note"], entry["ticket"]) for entry in entries_of(baseline)}
    run, other = run_with_other_bug(subject)
    today = tmp_path / "today.jsonl"
    today.write_text("".join(json.dumps(record) + "\n" for record in run.records))

    text = report(today, "--baseline", baseline, status=len(other)).stdout
    assert [line.split()[1] for line in text.splitlines() if line.startswith("NEW")] == [
        f["fingerprint"] for f in other
    ]
    assert ", 0 fixed" in text

    report(today, "--baseline", baseline, "--update-baseline", status=0)
    entries = entries_of(baseline)
    assert {entry["fingerprint"] for entry in entries} == {finding["fingerprint"] for finding in run.findings}
    assert {(entry["note"], entry["ticket"]) for entry in entries if entry["note"]} == notes
    report(STORED / subject / "report.jsonl", "--baseline", baseline, status=0)


@pytest.mark.parametrize("file", ["generated.supp", "fingerprints.supp"])
@pytest.mark.parametrize("subject", subjects(QUICK))
def test_suppressions_silence_all_but_the_other_bug(subject, file):
    run, other = run_with_other_bug(subject, f"--suppressions={STORED / subject / file}")
    assert run.findings == other, run.stderr
    assert run.records_of("summary")[0]["suppressed"] > 0
