"""What a finding says, and which uses are one finding."""

import re

import pytest

from harness import SHARED_PROGRAMS, compile_program, marked, run_tool

PROGRAMS = SHARED_PROGRAMS / "reports"
USES = PROGRAMS / "uses.cpp"
GROUPING = PROGRAMS / "grouping.c"


def uses_of(run, finding):
    return run.records_of("summary")[-1]["uses"][finding["fingerprint"]]


class TestWording:
    @pytest.fixture(scope="class")
    @classmethod
    def run(cls):
        return run_tool(compile_program(USES), quiet=False)

    @pytest.mark.parametrize(
        ("marker", "kind", "headline", "message"),
        [
            (
                "print",
                "UninitCondition",
                "Conditional jump or move depends on uninitialised value(s)",
                r"(app::)?Stats::total \(long( int)?\) was read before it was initialised",
            ),
            ("address", "UninitValue", "Use of uninitialised value of size 8", r".*Runner::slot \(int\) was read .*"),
            ("write", "SyscallParam", "Syscall param write(buf) points to uninitialised byte(s)", ".*::checksum .*"),
            ("check", "ClientCheck", "Uninitialised byte(s) found during client check request", ".*::value .*"),
            ("free", "InvalidFree", "Invalid free() / delete / delete[] / realloc()", ".* already been freed"),
            (
                "freed",
                "UninitCondition",
                "Conditional jump or move depends on uninitialised value(s)",
                ".* was read after it was freed",
            ),
        ],
    )
    def test_kinds(self, run, marker, kind, headline, message):
        finding = run.finding_at(marked(USES, f"USE {marker}"))
        assert (finding["kind"], finding["headline"]) == (kind, headline)
        assert re.fullmatch(message, finding["message"])

    def test_the_log_shows_each_findings_text(self, run):
        log = re.sub(r"(?m)^==\d+== ", "", run.stderr)
        assert len(run.findings) == 7
        assert all(finding["text"] in log for finding in run.findings)

    def test_the_summary_counts_uses(self, run):
        finding = run.finding_at(marked(USES, "USE print"))
        total = sum(run.records_of("summary")[0]["uses"].values())
        assert uses_of(run, finding) == 6
        [(_, line)] = marked(USES, "USE print")
        assert f"{finding['message']} (6 uses, the first at uses.cpp:{line})" in run.stderr
        assert f"ERROR SUMMARY: {total} errors from 7 contexts" in run.stderr

    def test_the_banner_disclaims_leaks_once(self, run):
        assert run.stderr.count("does not check for leaks unless you add --check=leaks") == 1

    def test_a_buffer_blames_a_member_before_padding(self, run):
        finding = run.finding_at(marked(USES, "USE write"))
        use = finding["use"]
        assert (use["size"], use["offset"], use["undefined_bytes"]) == (16, 8, 10)
        assert re.fullmatch(r"checksum,padding after .*tag,padding after .*flags", ",".join(use["undefined_members"]))

    def test_the_layout_shows_what_else_is_unwritten(self, run):
        origin = run.finding_at(marked(USES, "USE print")).origin
        members = [(m["name"], m["offset"], m["unwritten"], "blamed" in m) for m in origin["layout"]["members"]]
        assert members == [
            ("id", 0, False, False),
            ("slot", 4, True, False),
            ("stats.count", 8, False, False),
            ("stats.total", 16, True, True),
        ]
        assert origin["unwritten_members"] == ["slot"]


class TestGrouping:
    @pytest.fixture(scope="class")
    @classmethod
    def run(cls):
        return run_tool(compile_program(GROUPING))

    @pytest.mark.parametrize(
        ("marker", "uses"),
        [("busy", 1000), ("idle", 1000), ("loop", 300), ("first", 1), ("second", 1), ("local", 4), ("recursion", 5)],
    )
    def test_one_cause_is_one_finding(self, run, marker, uses):
        assert uses_of(run, run.finding_at(marked(GROUPING, f"USE {marker}"))) == uses

    def test_a_buffer_lists_the_members_of_one_source(self, run):
        use = run.finding_at(marked(GROUPING, "USE members"))["use"]
        assert (use["undefined_members"], use["undefined_bytes"]) == (["busy", "idle"], 800000)

    def test_a_buffer_written_again_is_the_same_finding(self, run):
        assert not run.findings_at(marked(GROUPING, "USE again"))
        assert uses_of(run, run.finding_at(marked(GROUPING, "USE members"))) == 2

    def test_a_known_cause_hides_no_other_in_a_buffer(self, run):
        assert run.finding_at(marked(GROUPING, "USE known")).origin["path"] == "busy"
        assert run.finding_at(marked(GROUPING, "USE beside")).origin["path"] == "idle"

    def test_each_source_in_a_buffer_is_a_finding(self, run):
        findings = run.findings_at(marked(GROUPING, "USE sources"))
        assert [(f["use"]["offset"], f.origin["size"]) for f in findings] == [(0, 4), (8, 6)]

    def test_numbered_tensors_share_a_cause(self, run):
        findings = run.findings_at(marked(GROUPING, "USE tensors"))
        assert [(f.origin["tensor"]["name"], uses_of(run, f)) for f in findings] == [("layer0.bias", 2), ("scale", 1)]

    def test_fingerprints_differ(self, run):
        assert len({finding["fingerprint"] for finding in run.findings}) == len(run.findings) == 14

    def test_fingerprints_survive_moved_lines_and_another_compiler(self, run, tmp_path):
        moved = tmp_path / GROUPING.name
        moved.write_text(GROUPING.read_text().replace("\n", "\n\n"))
        again = run_tool(compile_program(moved, build="clang-O0", name="renamed"), options=["--num-callers=12"])
        assert [f["fingerprint"] for f in again.findings] == [f["fingerprint"] for f in run.findings]

    def test_generated_entries_suppress_everything(self, run, tmp_path):
        entries = tmp_path / "all.supp"
        entries.write_text("".join(finding["suppression"] for finding in run.findings))
        run_tool(compile_program(GROUPING), options=[f"--suppressions={entries}"]).assert_clean()


def test_without_debug_information_the_text_gives_offsets():
    run = run_tool(compile_program(PROGRAMS / "steps.c", flags=["-g0"]), "retries", "timeout")
    [finding] = run.findings
    assert re.findall(r"(?m)^ (\S.*)", finding["text"])[:2] == [
        "Byte 4 of a 12-byte heap block was read before it was initialised",
        "It was allocated",
    ]
    assert "Unwritten at the first read: bytes 4..11" in finding["text"]
    assert uses_of(run, finding) == 2
    assert f"fingerprint:{finding['fingerprint']}" in finding["suppression"]


def test_stored_fingerprints_stay_valid():
    run = run_tool(compile_program(PROGRAMS / "steps.c"), "retries")
    [finding] = run.findings
    assert finding["previous_fingerprints"] == ["81b8e7b9bc4d51ee"]
    assert (finding["fingerprint_version"], finding["fingerprint"]) == (2, "ceae6b372cad3a5f")


def test_the_text_tells_history_in_the_programs_own_steps():
    source = PROGRAMS / "history.c"
    [finding] = run_tool(compile_program(source)).findings
    line = {marker: min(marked(source, marker))[1] for marker in ["ORIGIN", "FIRST", "SECOND", "USE"]}
    story = re.findall(r"(?m)^ (\S.*)|main \(history.c:(\d+)\)", finding["text"])
    assert [sentence or int(number) for sentence, number in story] == [
        line["USE"],
        "weights[8] (double) was read before it was initialised",
        "It is bytes 64..71 of an 80-byte double[10] held by weights, allocated",
        line["ORIGIN"],
        "First read and copied",
        line["FIRST"],
        "Copied",
        line["SECOND"],
        "Unwritten at the first read: elements 7..9",
    ]
    assert marked(source, "USE") <= finding.copy_lines
