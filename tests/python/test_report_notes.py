"""undefgrind-report explains a finding in the tool's own sentences, also from a report that has them only in `text`."""

import itertools
import json

import pytest
from made_up import finding, frame, process, report, write

from harness import ROOT, SHARED_PROGRAMS, compile_program, marked, places, run_tool
from undefgrind.report.notes import explanation


def without_notes(record):
    return {key: value for key, value in record.items() if key != "notes"}


@pytest.fixture(scope="module")
def history():
    return run_tool(compile_program(SHARED_PROGRAMS / "reports/history.c"))


def test_the_summary_has_every_sentence_of_the_log(history, tmp_path):
    [found] = history.findings
    summary = report(write(tmp_path / "new", history.records), status=1).stdout
    sentences = [line[1:] for line in found["text"].splitlines() if line[:1] == " " and line[:2] != "  "]
    assert len(sentences) > 3 and all(sentence in summary for sentence in sentences)
    assert report(write(tmp_path / "old", map(without_notes, history.records)), status=1).stdout == summary


@pytest.mark.parametrize("case", ["tf_assign_chain.cpp", "thread_queue_handoff.c", "gravity_error_path.c"])
def test_each_sentence_points_to_its_event(case):
    source = ROOT / "tests/cases" / case
    found = run_tool(compile_program(source)).findings[0]
    steps = explanation(found)
    assert places(steps[0].stacks) & marked(source, "ORIGIN")
    if "// COPY" in source.read_text():
        copies = [places(step.stacks) for step in steps if "copied" in step.title.lower()]
        assert marked(source, "COPY") <= set().union(*copies)
    assert explanation(without_notes(found)) == steps


def test_every_sentence_that_the_release_stored_is_recovered():
    files = (ROOT / "tests/release/0.1.0").glob("*/report.jsonl")
    records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    findings = [record for record in records if record["record"] == "finding"]
    assert len(findings) > 100
    for found in findings:
        lines = itertools.pairwise(found["text"].split("\n"))
        sentences = [(line[1:], after[:3] == "   ") for line, after in lines if line[:1] == " " and line[:2] != "  "]
        assert [(step.title, bool(step.stacks)) for step in explanation(found)] == sentences[1:]


def test_python_lines_and_frees_are_recovered_from_the_text():
    def python(*lines):
        return {"stack": [], "python_stack": [{"file": "/my é/t.py", "line": line} for line in lines]}

    freed = {"stack": [{"address": "0x4a0b"}]}
    history = [python(3, 9), python(3, 9), python(3, 11)]
    text = """Conditional jump or move depends on uninitialised value(s)
   at t.py:12 in <module>: if x:
 The message
 The tensor was created
   at t.py:1 in <module>: a = empty(3)
 The block was freed
   at 0x4A0B: free (in libc.so)
 First read
   at t.py:3 in f: return a + 1
   by t.py:9 in <module>: f()
 Copied
   at t.py:3 in f: return a + 1
   by t.py:11 in <module>: f()
 A remark
 During the test t
"""
    record = without_notes(finding(origin=python(1) | {"freed": freed}, history=history, text=text))
    assert explanation(record) == [
        ("The tensor was created", record["origin"]),
        ("The block was freed", freed),
        ("First read", history[0]),
        ("Copied", history[2]),
        ("A remark", {}),
    ]


def test_a_record_without_sentences_keeps_its_stacks(tmp_path):
    record = without_notes(finding(use={"stack": [frame("f", "a.c", 9)]}))
    assert [
        line.strip() for line in report(write(tmp_path / "r", process(record)), status=1).stdout.split("\n")[2:6]
    ] == [
        "Origin at src/main.cpp:5 in main",
        "Read at src/runner.cpp:26 in step",
        "Copy at src/runner.cpp:31 in save",
        "Used at src/a.c:9 in f",
    ]
