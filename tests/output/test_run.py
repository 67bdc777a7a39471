"""A run's reports through fork, exec, scopes, crashes and faults."""

import json
import subprocess

import pytest

from harness import SHARED_PROGRAMS, compile_program, launcher, run_command, run_tool

STEPS = SHARED_PROGRAMS / "reports/steps.c"


def run_steps(steps, *options, **keywords):
    return run_tool(compile_program(STEPS, flags=["-pthread"]), *steps.split(), options=options, **keywords)


def read_records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def outline(records):
    """The types of the records, with the member in place of "finding" and "exec" for a summary before an exec."""
    return " ".join(r["origin"]["path"] if "origin" in r else "exec" if "exec" in r else r["record"] for r in records)


class TestProcesses:
    def test_a_child_answers_for_its_own_findings(self):
        run = run_steps("retries fork exit fork retries exit", "--error-exitcode=9", status=9)
        assert run.stdout == "child 0\nchild 9\n"
        assert outline(run.records) == "run retries run summary run retries summary summary"
        assert [summary["findings"] for summary in run.records_of("summary")] == [0, 1, 1]
        assert len({finding["fingerprint"] for finding in run.findings}) == 1

    def test_each_process_gets_a_file_with_percent_p(self, tmp_path):
        run_steps("fork timeout exec retries exit", "--trace-children=yes", f"--report-file={tmp_path}/%p.jsonl")
        files = {int(path.stem): read_records(path) for path in tmp_path.iterdir()}
        assert sorted(map(outline, files.values())) == ["run summary", "run timeout exec run retries summary"]
        assert all(record["pid"] == pid for pid, records in files.items() for record in records)

    def test_a_pid_that_comes_round_again_loses_nothing(self, tmp_path):
        script = 'echo \'{"record": "earlier"}\' > $$.jsonl; exec "$@"'
        run_command("sh", "-c", script, "sh", launcher(), "--report-file=%p.jsonl", "true", cwd=tmp_path)
        [path] = tmp_path.iterdir()
        assert outline(read_records(path)) == "earlier run summary"

    def test_exec_keeps_a_relative_file_and_says_notices_once(self, tmp_path):
        folder = tmp_path / "100% é"
        folder.mkdir()
        (folder / "r.jsonl").write_text("left by an earlier run\n")
        options = ["--trace-children=yes", "--report-file=r.jsonl", "--leak-check=full"]
        run = run_steps("retries chdir .. exec exec timeout", *options, cwd=folder)
        assert outline(read_records(folder / "r.jsonl")) == "run retries exec run exec run timeout summary"
        assert run.stderr.count("no effect") == 1

    def test_an_untraced_exec_is_not_truncated(self):
        assert outline(run_steps("retries exec timeout").records) == "run retries exec"

    def test_a_failed_exec_goes_on(self):
        run = run_steps("retries bad-exec retries timeout")
        assert outline(run.records) == "run retries exec run timeout summary"
        assert [sorted(summary["uses"].values()) for summary in run.records_of("summary")] == [[1], [1, 1]]

    def test_the_client_cannot_close_the_file(self):
        assert outline(run_steps("close-all retries").records) == "run retries summary"

    def test_a_crash_keeps_the_findings(self, tmp_path):
        assert outline(run_steps("retries crash", status=-11, cwd=tmp_path).records) == "run retries summary"

    def test_a_kill_keeps_the_findings_and_leaves_no_summary(self, tmp_path):
        report, log = tmp_path / "report", tmp_path / "log"
        options = [f"--report-file={report}", f"--log-file={log}", "--vgdb=no"]
        command = [launcher(), *options, compile_program(STEPS, flags=["-pthread"]), "retries", "say", "now", "hang"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            process.kill()
        assert outline(read_records(report)) == "run retries"
        assert "conn::retries" in log.read_text()


class TestScopes:
    def test_a_cause_counts_in_each_scope_that_hits_it(self):
        scopes = ["one retries retries timeout findings 4096", "two findings 4096", "three thread findings 12 wild"]
        run = run_steps(" ".join(f"scope {steps}" for steps in scopes))
        one, two, three, wild = (answer.split(" ", 2) for answer in run.stdout.split("\f"))
        text = "\n".join(finding["text"] for finding in run.findings)
        assert one == ["2", str(len(text.encode())), text]
        assert two == ["0", "0", ""]
        assert (three[0], three[2]) == ("1", "Conditional")
        assert wild[0] == "0"
        assert [finding["test"] for finding in run.findings] == ["one", "one"]
        [repeat] = run.records_of("repeat")
        assert (repeat["test"], repeat["fingerprint"]) == ("three", run.findings[0]["fingerprint"])

    def test_memchecks_requests(self):
        run = run_steps("errors disable retries enable errors retries retries errors leaks leaks")
        assert run.stdout.split() == ["0", "0", "2"]
        assert len(run.findings) == 1
        assert run.stderr.count("does not check for leaks") == 1


class TestFaults:
    @pytest.mark.parametrize(
        ("path", "cause"),
        [("missing/report", "No such file or directory"), (".", "Is a directory"), ("/dev/full", "No space left")],
    )
    def test_an_unwritable_report_file_stops_the_run(self, tmp_path, path, cause):
        run = run_steps("say started", f"--report-file={path}", cwd=tmp_path, status=1)
        assert run.stderr.count(cause) == run.stderr.count("report file") == 1
        assert run.stdout == ""

    def test_a_sanitized_program_does_not_pass(self):
        run = run_tool(compile_program(STEPS, flags=["-pthread", "-fsanitize=address"]), status=1)
        assert any("without -fsanitize" in fault["message"] for fault in run.records_of("fault"))

    def test_a_report_file_that_fills_up_fails_the_run(self, tmp_path):
        program = compile_program(STEPS, flags=["-pthread"])
        limited = ["sh", "-c", 'trap "" XFSZ; ulimit -f 2; exec "$@"', "sh", launcher(), "-q", "--vgdb=no"]
        run = run_command(*limited, f"--report-file={tmp_path}/r", program, "retries", "timeout", status=1)
        assert run.stderr.count("cannot write the report file") == 1
        assert "conn::timeout" in run.stderr

    @pytest.mark.parametrize("options", [["--log-file=/dev/full"], ["--xml=yes", "--xml-file=/dev/full"]])
    def test_a_full_disk_under_the_log_fails_the_run(self, options):
        run = run_steps("retries", *options, status=1)
        [fault] = run.records_of("fault")
        assert "No space left" in fault["message"]
        assert fault["message"] in run.stderr

    @pytest.mark.parametrize(
        "option", ["--report-file=", "--leak-check=maybe", "--show-unused-suppressions=1", "--x=1"]
    )
    def test_a_bad_option_stops_the_run(self, option):
        run = run_steps("say started", option, status=1)
        assert option in run.stderr
        assert run.stdout == ""
