"""undefgrind-report: new, known and fixed."""

import json

import pytest
from made_up import A, B, C, finding, process, report, write

# As release 0.1 wrote it, with a note and a key that someone added. Every later release must read it.
STORED = f"""{{
  "undefgrind_baseline": 1,
  "findings": [
    {{
      "fingerprint": "{A}",
      "kind": "UninitCondition",
      "message": "the first bug",
      "note": "déjà vu",
      "ticket": 12
    }},
    {{
      "fingerprint": "{B}",
      "kind": "UninitCondition",
      "message": "the second bug",
      "note": ""
    }}
  ]
}}
"""


@pytest.fixture
def baseline(tmp_path):
    (tmp_path / "baseline.json").write_text(STORED)
    return tmp_path / "baseline.json"


def compare(baseline, records, *options, status):
    return report(write(baseline.parent / "r.jsonl", records), "--baseline", baseline, *options, status=status)


def entries(baseline):
    return {entry["fingerprint"]: entry for entry in json.loads(baseline.read_text())["findings"]}


def test_only_new_findings_fail(baseline):
    baseline.write_text("\ufeff" + STORED, newline="\r\n")
    assert "Passed: 0 new, 1 known, 1 fixed" in compare(baseline, process(finding(A)), status=0).stdout
    text = compare(baseline, process(finding(A), finding(C)), status=1).stdout
    assert f"NEW {C}" in text and f"KNOWN {A}" in text and f"FIXED {B} the second bug" in text


def test_an_update_accepts_the_new_drops_the_fixed_and_keeps_notes(baseline):
    before = entries(baseline)
    run = compare(baseline, process(finding(C), finding(A)), "--update-baseline", status=0)
    assert "accepted 1 finding, dropped 1 fixed" in run.stderr
    assert list(entries(baseline)) == [A, C] and entries(baseline)[A] == before[A]


def test_an_update_without_news_changes_no_byte(baseline):
    compare(baseline, process(finding(B), finding(A)), "--update-baseline", status=0)
    assert baseline.read_text() == STORED


def test_accepting_one_finding_leaves_the_other_new(tmp_path):
    baseline, records = tmp_path / "baseline.json", process(finding(A), finding(B))
    assert "--update-baseline creates one" in compare(baseline, records, status=2).stderr
    assert "no findings have" in compare(baseline, records, "--accept=ff", status=2).stderr
    assert not baseline.exists()
    assert "1 new, 1 known" in compare(baseline, records, "--accept=B2B2", status=1).stdout
    assert list(entries(baseline)) == [B]


def test_an_incomplete_night_fixes_nothing(baseline):
    text = compare(baseline, process(finding(A))[:-1], "--update-baseline", status=2).stdout
    assert f"NOT SEEN {B}" in text and "FIXED" not in text
    compare(baseline, [], "--update-baseline", status=2)
    assert baseline.read_text() == STORED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1"),
        (STORED.replace('"note": ""', '"note": "",'), "is not a baseline"),
        (STORED.replace(": 1,", ": 2,"), "the format is 2"),
        (STORED.replace('"fingerprint"', '"print"'), 'each with a "fingerprint"'),
        ('{"name": "another file"}', 'no key "undefgrind_baseline"'),
    ],
)
def test_a_bad_baseline_is_refused_and_left_alone(baseline, text, message):
    baseline.write_text(text)
    assert message in compare(baseline, process(), "--update-baseline", status=2).stderr
    assert baseline.read_text() == text


def renamed(fingerprint, previous, record="finding"):
    return finding(fingerprint, record=record, fingerprint_version=2, previous_fingerprints=[previous])


def test_one_old_entry_becomes_one_for_each_of_its_findings(baseline):
    records = process(renamed(C, A), renamed("d4" * 8, A))
    compare(baseline, records, status=0)
    compare(baseline, records, "--update-baseline", status=0)
    kept = [(e["fingerprint"], e["note"], e["ticket"]) for e in json.loads(baseline.read_text())["findings"]]
    assert kept == [(C, "déjà vu", 12), ("d4" * 8, "déjà vu", 12)]
    compare(baseline, process(renamed("e5" * 8, A)), status=1)


def test_old_entries_excuse_a_merged_finding_only_if_they_cover_every_site(baseline):
    both = [renamed(C, B), renamed(C, A, "site")]
    assert "1 new, 0 known, 0 fixed" in compare(baseline, process(*both, renamed(C, "0" * 16, "site")), status=1).stdout
    compare(baseline, process(*both), "--update-baseline", status=0)
    [entry] = json.loads(baseline.read_text())["findings"]
    assert (entry["fingerprint"], entry["previous_fingerprints"], entry["note"]) == (C, [A, B], "déjà vu")
