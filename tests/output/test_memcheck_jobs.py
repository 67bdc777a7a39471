"""What a job that was written for Memcheck relies on: its options, its XML, CTest's parser and gdb."""

import re
import xml.etree.ElementTree as ET

import pytest

from harness import (
    SHARED_PROGRAMS,
    compile_program,
    launcher,
    marked,
    require_program,
    run_command,
    run_tool,
    run_under_gdb,
    valgrind,
)

PROGRAMS = SHARED_PROGRAMS / "reports"
STEPS = PROGRAMS / "steps.c"
USES = PROGRAMS / "uses.cpp"


@pytest.fixture(scope="module")
def steps():
    return compile_program(STEPS, flags=["-pthread"])


def run_xml(folder, *command, options=(), **keywords):
    path = folder / "report.xml"
    run = run_tool(*command, options=["--xml=yes", f"--xml-file={path}", *options], **keywords)
    return run, ET.parse(path).getroot()


class TestOptions:
    def test_every_option_in_memchecks_help_is_accepted(self):
        section = run_command(valgrind(), "--help").stdout.split("user options for Memcheck:")[1]
        examples = {"<number>": "1000000", "<hexnumber>": "ab", "<file>": "leaks", "<number>-<number>": "200-100"}
        options = [
            f"{name}={examples.get(value, 'all' if ',..' in value else value.split('|')[-1].split('[')[0])}"
            for name, value in re.findall(r"(?m)^    (--[\w-]+)=(\S+)", section)
        ]
        assert len(options) > 20
        run = run_tool("true", options=options)
        run.assert_clean()
        [notice] = re.findall("no effect here: (.*)", run.stderr)
        assert "--leak-check=full" in notice.split()
        assert "--track-origins=yes" not in notice.split()

    def test_a_clean_quiet_run_prints_nothing(self):
        assert run_tool("true", options=["--track-origins=yes", "--leak-check=no", "--error-exitcode=9"]).stderr == ""

    def test_help(self):
        assert "--report-file=<file>" in run_command(launcher(), "--help").stdout

    def test_the_exit_status_is_the_clients_without_error_exitcode(self):
        assert run_tool(compile_program(USES), "5", status=5).findings

    def test_exit_on_first_error(self, steps, tmp_path):
        options = ["--exit-on-first-error=yes", "--error-exitcode=9"]
        run, root = run_xml(tmp_path, steps, "retries", "say", "late", "timeout", options=options, status=9)
        assert [record["record"] for record in run.records] == ["run", "finding", "summary"]
        assert (len(root.findall("error")), run.stdout) == (1, "")

    def test_log_file_markers_and_error_list(self, steps, tmp_path):
        options = [f"--log-file={tmp_path}/log", "--error-markers=BEGIN,END", "-s", "--fullpath-after=/tests/"]
        run = run_tool(steps, "thread", "retries", options=options)
        log = re.sub(r"(?m)^==\d+== ", "", (tmp_path / "log").read_text())
        [finding] = run.findings
        assert f"BEGIN\nThread 2:\n{finding['text']}\nEND\n" in log
        assert f"2 errors in context 1 of 1:\n{finding['text']}" in log
        assert "(programs/reports/steps.c:" in log
        assert run.stderr == ""


class TestXml:
    def test_it_is_memchecks_protocol(self, tmp_path):
        run, root = run_xml(tmp_path, compile_program(USES), options=["--gen-suppressions=all"])
        assert root.findtext("protocoltool") == root.findtext("tool") == "memcheck"
        assert [status.findtext("state") for status in root.findall("status")] == ["RUNNING", "FINISHED"]
        assert root.find("suppcounts") is not None
        counts = {pair.findtext("unique"): int(pair.findtext("count")) for pair in root.find("errorcounts")}
        uses = run.records_of("summary")[0]["uses"]
        assert len(run.findings) == 7
        for error, finding in zip(root.findall("error"), run.findings, strict=True):
            assert [child.tag for child in error][:6] == ["unique", "tid", "kind", "what", "stack", "auxwhat"]
            assert (error.findtext("kind"), error.findtext("what")) == (finding["kind"], finding["headline"])
            assert error.findtext("auxwhat") == finding["message"]
            assert error.findtext("stack/frame/fn") == finding["use"]["stack"][0]["function"]
            assert error.findtext("suppression/rawtext").strip() == finding["suppression"].strip()
            assert counts[error.findtext("unique")] == uses[finding["fingerprint"]]

    def test_a_users_text_stays_text(self, steps, tmp_path):
        label = '</auxwhat>&"%s\\é]]>\n\x01\udcff'
        run, root = run_xml(tmp_path, steps, "label", env={"LABEL": label})
        assert run.findings[0].origin["label"] == label.replace("\udcff", "\ufffd")
        assert label[:-3] in root.findtext("error/auxwhat")

    def test_each_process_writes_a_whole_document(self, steps, tmp_path):
        run_tool(steps, "retries", "fork", "timeout", "exit", options=["--xml=yes", f"--xml-file={tmp_path}/%p.xml"])
        roots = [ET.parse(path).getroot() for path in tmp_path.iterdir()]
        assert [(root.findtext("protocoltool"), len(root.findall("error"))) for root in roots] == [("memcheck", 1)] * 2

    @pytest.mark.parametrize(("options", "count"), [([], 2), (["--exit-on-first-error=yes"], 1)])
    def test_the_error_summary_follows_the_protocol(self, steps, tmp_path, options, count):
        _, root = run_xml(tmp_path, steps, "retries", "timeout", options=["--error-exitcode=9", *options], status=9)
        if int(root.findtext("protocolversion")) < 6:
            assert root[-1].tag == "suppcounts"
        else:
            assert [child.tag for child in root][-2:] == ["suppcounts", "error_summary"]
            totals = {"errors": count, "error_contexts": count, "suppressed": 0, "suppressed_contexts": 0}
            assert {child.tag: int(child.text) for child in root[-1]} == totals

    def test_a_fault_is_an_error(self, tmp_path):
        _, root = run_xml(tmp_path, "true", options=["--suppressions=/missing.supp"], status=1)
        assert "/missing.supp" in root.findtext("error/what")
        assert [child.tag for child in root if child.tag in ("status", "error")] == ["status", "error", "status"]


def test_ctest_counts_each_finding_once(tmp_path):
    """All but the client check, whose headline CTest does not know from Memcheck either."""
    (tmp_path / "DartConfiguration.tcl").write_text(
        f"SourceDirectory: {tmp_path}\nBuildDirectory: {tmp_path}\n"
        f"MemoryCheckCommand: {launcher()}\nMemoryCheckType: Valgrind\n"
    )
    (tmp_path / "CTestTestfile.cmake").write_text(f'add_test(bugs "{compile_program(USES)}")\nadd_test(fine true)\n')
    output = run_command(require_program("ctest"), "-T", "memcheck", cwd=tmp_path).stdout
    assert re.findall(r"MemCheck: #\d: (\w+) \.+ +Defects: (\d+)", output) == [("bugs", "6")]


def test_gdb_stops_at_a_finding(steps):
    script = [
        "backtrace 1",
        'eval "monitor xb %p 8", conn',
        'eval "monitor get_vbits %p 12", conn',
        'eval "monitor origin %p 4", conn',
        'eval "monitor origin %p", &conn->timeout',
        "monitor origin 0x10 4",
        "monitor findings",
        "monitor v.info last_error",
        "monitor help",
        "continue",
    ]
    gdb, status = run_under_gdb(steps, "retries", options=["--vgdb-error=1"], script=script)
    assert status == 0
    [(_, line)] = marked(STEPS, "USE retries")
    assert re.search(rf"#0 .*use_retries .*steps.c:{line}\n", gdb.stdout)
    assert re.search(r"(\s+00){4}(\s+ff){4}\n0x\w+:\t0x03", gdb.stderr)
    for expected in [
        "00000000 ffffffff ffffffff\n",
        " len 4 defined\n",
        "conn::timeout (int) has not been written\n",
        "not all mapped",
        "conn::retries (int) was read before it was initialised (1 use, at steps.c:",
        "Conditional jump",
        "origin <addr>",
    ]:
        assert expected in gdb.stderr
