"""undefgrind-report: merging, and input that is damaged or missing."""

import contextlib
import json
import os
import pty
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import REPORT, A, B, finding, frame, lines, process, report, write

from undefgrind.report.cli import WRITERS
from undefgrind.report.merge import merge
from undefgrind.report.model import Report, Status
from undefgrind.report.sources import Sources


def merged(path):
    result = Report(Sources("/project"))
    merge([str(path)], result)
    return result


def test_merges_shards_by_fingerprint(tmp_path):
    write(tmp_path / "one/100.jsonl", process(finding(A, test="t1"), finding(B)))
    repeat = {"record": "repeat", "fingerprint": A, "kind": "UninitValue", "test": "t3"}
    write(tmp_path / "two/deep/100.jsonl", process(finding(A, test="t2"), repeat, command=["./other", "a b"]))
    text = report(tmp_path / "one", tmp_path / "two", tmp_path / "one/../one/100.jsonl", status=1).stdout
    first, second, end = text.split("\n\n")
    assert first.splitlines() == [
        f"NEW {A} Stats::a1 was read before it was initialised",
        "    A branch depends on an uninitialised value (6 uses in 2 processes)",
        "    It was allocated at src/main.cpp:5 in main",
        "    First read at src/runner.cpp:26 in step",
        "    Copied at src/runner.cpp:31 in save",
        "    Used at src/runner.cpp:40 in print_summary",
        "    Tests: t1, t2, t3",
        "    Commands: ./runner, ./other 'a b'",
    ]
    assert B in second and "3 uses in 1 process" in second
    assert end == "Read 2 processes from 2 files.\nFailed: 2 findings\n"


def test_a_clean_run_passes(tmp_path):
    write(tmp_path / "r.jsonl", process({"record": "of a later release"}, suppressed=4))
    assert report(tmp_path, status=0).stdout.endswith("Suppressions hid 4 uses.\nPassed: 0 findings\n")


def test_a_childs_repeat_gives_way_to_its_parents_finding(tmp_path):
    write(tmp_path / "1.jsonl", process({"record": "repeat", "fingerprint": A, "kind": "UninitValue"}, pid=1))
    write(tmp_path / "2.jsonl", process(finding(A), pid=2))
    assert f"NEW {A} Stats::a1" in report(tmp_path, status=1).stdout


def test_processes_may_share_a_file(tmp_path):
    parent, child = process(finding(A), pid=1), process(finding(A), finding(B), pid=2, ppid=1)
    result = merged(write(tmp_path / "r", [parent[0], child[0], child[1], parent[1], child[2], parent[2], child[3]]))
    assert (result.problems, result.processes, result.findings[A].uses, result.findings[B].uses) == ([], 2, 6, 3)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\n\n\t"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip(),
    ],
)
def test_line_ends_change_nothing(tmp_path, change):
    clean = write(tmp_path / "clean", process(finding()))
    (tmp_path / "é 2").write_bytes(change(clean.read_text()).encode())
    assert report(tmp_path / "é 2", "--html=-", status=1).stdout == report(clean, "--html=-", status=1).stdout


def test_no_prefix_of_a_report_is_clean(tmp_path):
    whole = lines(process()).rstrip()
    for length in range(len(whole)):
        (tmp_path / "r").write_text(whole[:length])
        assert merged(tmp_path / "r").status is Status.INCOMPLETE, whole[:length]


def test_a_truncated_report_keeps_its_findings(tmp_path):
    (tmp_path / "r.jsonl").write_text(lines(process(finding()))[:-20])
    text = report(tmp_path, status=2).stdout
    assert f"NEW {A}" in text and "process 100 (./runner) has no summary" in text and "r.jsonl:3" in text
    assert "truncated" in report(tmp_path, "--allow-truncated", status=1).stdout


CLEAN = process()
BAD_FILES = {
    "empty: ": "\n",
    "r.jsonl:1: this line is not a JSON object": "==1== undefgrind\n==1== Command: ./runner\n",
    "r.jsonl:2: this is not a record": lines([CLEAN[0], [1], CLEAN[1]]),
    "the format is 2": lines([CLEAN[0] | {"format": 2}, CLEAN[1]]),
    'the "run" record of process 100 is missing': lines(CLEAN[1:]),
    "wrote 1 finding records, but 0 are here": lines(process(finding())[::2]),
    '"line" is not an integer': lines(process(finding(use={"stack": [{"line": "7"}]}))),
    'needs a "fingerprint"': lines(process(finding(""))),
    "(./runner): the heap is not seen": lines(process({"record": "fault", "message": "the heap is not seen"})),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_one_bad_file_makes_the_input_incomplete(tmp_path, message):
    write(tmp_path / "good.jsonl", CLEAN)
    (tmp_path / "r.jsonl").write_text(BAD_FILES[message])
    text = report(tmp_path, "--allow-truncated", status=2).stdout
    assert message in text and "Incomplete" in text


def test_a_missing_shard_makes_the_input_incomplete(tmp_path):
    write(tmp_path / "1/r.jsonl", CLEAN)
    (tmp_path / "2").mkdir()
    text = report("1", "2", "3", status=2, cwd=tmp_path).stdout
    assert "missing: 2: this folder has no *.jsonl file" in text and "missing: 3: No such file" in text
    assert "PATH" in report(status=2).stderr


def test_a_reused_pid_does_not_hide_a_kill(tmp_path):
    [problem] = merged(write(tmp_path / "r", CLEAN[:1] + CLEAN)).problems
    assert "no summary" in problem.message


def test_an_exec_that_was_not_followed(tmp_path):
    wrapper = process(exec=True, command=["sh", "wrapper"])
    [problem] = merged(write(tmp_path / "r", wrapper)).problems
    assert "--trace-children=yes" in problem.message
    assert merged(write(tmp_path / "r", wrapper + CLEAN)).status is Status.CLEAN
    with_child = merged(write(tmp_path / "r", CLEAN + process(pid=101, ppid=100, exec=True)))
    assert with_child.status is Status.CLEAN and "1 program that ran unchecked" in with_child.coverage


def test_a_suppression_is_unused_only_if_no_process_used_it(tmp_path):
    def entries(folder, uses):
        return [
            {"name": f"s{line}", "file": f"{folder}/x.supp", "line": line, "uses": n} for line, n in enumerate(uses)
        ]

    records = process(suppressions=entries("/a", [1, 0, 0])) + process(suppressions=entries("/b", [0, 0, 5]))
    assert merged(write(tmp_path / "r", records)).unused_suppression_names == ["s1 (/a/x.supp:1)"]


def test_output_never_replaces_input(tmp_path):
    first, second = write(tmp_path / "1.jsonl", CLEAN), write(tmp_path / "2.out", CLEAN)
    assert "a file of its own" in report("--html", first, second, status=2).stderr
    assert "a file of its own" in report("--html", second, second, status=2).stderr
    assert "a file of its own" in report("--html=-", "--junit=-", second, status=2).stderr
    assert first.read_text() == second.read_text() == lines(CLEAN)
    assert "cannot write /dev/full: No space left" in report(first, "--html=/dev/full", status=2).stderr


def test_ten_thousand_files_with_a_progress_bar(tmp_path):
    for pid in range(10_000):
        write(tmp_path / f"{pid}.jsonl", process(finding(f"{pid % 50:016x}"), pid=pid))
    ours, theirs = pty.openpty()
    with subprocess.Popen([REPORT, tmp_path], stdout=subprocess.PIPE, stderr=theirs, text=True) as child:
        os.close(theirs)
        text = child.stdout.read()
        shown = b""
        with contextlib.suppress(OSError):
            while part := os.read(ours, 4096):
                shown += part
    os.close(ours)
    assert text.count("(600 uses in 200 processes)") == 50
    assert b"of 10,000 files [" in shown and shown.endswith(b"  \r")
    assert report(tmp_path / "1.jsonl", status=1).stderr == ""


def places_in(value):
    """Each (container, key) at any depth."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


MEMBERS = [{"name": "a", "offset": 0, "size": 4, "blamed": True}, {"offset": 6, "size": 1, "bit_size": 3}]
BLOCK = {"size": 16, "offset": 1, "unwritten": [{"offset": 0, "size": 4, "stride": 8, "count": 2}]}
DRAWINGS = [
    BLOCK,
    BLOCK | {"layout": {"offset": 0, "size": 8, "members": MEMBERS}},
    {"index": [1, 2, 0], "tensor": {"shape": [2, 3, 4], "unwritten": ["[1, ::2, :]"], "unwritten_elements": 8}},
]
ODD_VALUES = [None, True, -1, 0, 2**63 - 1, 2**64 - 1, 10**400, 1.5, "", "\ud800\0", "[::0]", [], [[]], {}]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.sampled_from(DRAWINGS), st.data())
def test_any_damage_to_a_record_is_survived(tmp_path_factory, origin, data):
    records = json.loads(json.dumps(process(finding(origin=origin))))
    for _ in range(2):
        target = data.draw(st.sampled_from([records, records, origin_of(records)]))
        container, key = data.draw(st.sampled_from(list(places_in(target)) or [(records, 0)]))
        if data.draw(st.booleans()):
            del container[key]
        else:
            container[key] = json.loads(json.dumps(data.draw(st.sampled_from(ODD_VALUES))))
    result = merged(write(tmp_path_factory.getbasetemp() / "damaged", records))
    for render, _ in WRITERS.values():
        "".join(render(result)).encode()


def origin_of(records):
    return next((record["origin"] for record in records if isinstance(record, dict) and "origin" in record), {})


def test_sources_that_were_built_through_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    file = write(tmp_path / "r", process(finding(use={"stack": [frame("f", "a.c", 3, f"{tmp_path}/link")]})))
    assert "Used at a.c:3 in f" in report(file, "--source-root=.", cwd=tmp_path / "link", status=1).stdout
