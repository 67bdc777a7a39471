"""Reads report files into a Report. Whatever is wrong with them becomes a Problem, and the rest is still read."""

import json
import os
import shlex
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from . import records
from .model import Finding, Problem, ProblemKind, Report
from .records import MalformedError, check


def find_files(paths: Iterable[str], report: Report) -> list[str]:
    """Each report file once. A folder stands for the *.jsonl files below it, and must have one."""

    def unreadable(error: OSError) -> None:
        report.problems.append(Problem(ProblemKind.MISSING, error.filename, str(error.strerror)))

    files: dict[str, str] = {}
    for path in paths:
        found = [path]
        if os.path.isdir(path):
            walk = os.walk(path, onerror=unreadable)
            found = [os.path.join(folder, name) for folder, _, names in walk for name in names]
            found = sorted(file for file in found if file.endswith(".jsonl"))
            if not found:
                report.problems.append(Problem(ProblemKind.MISSING, path, "this folder has no *.jsonl file"))
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def merge(files: Iterable[str], report: Report) -> None:
    merger = _Merger(report)
    for file in files:
        try:
            with open(file, encoding="utf-8-sig", errors="replace") as lines:
                merger.read(file, lines)
        except OSError as error:
            report.problems.append(Problem(ProblemKind.MISSING, file, str(error.strerror)))
    merger.finish()


@dataclass
class _Process:
    """What has been read of one process, between its `run` record and its `summary`."""

    file: str
    pid: int | None
    run: records.RunRecord
    fingerprints: set[str] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)  # of records, by type

    @property
    def title(self) -> str:
        return f"process {self.pid} ({shlex.join(self.run.get('command', []))[:200]})"

    def key(self, pid: int | None) -> tuple[str, int | None]:
        """Shards come from different machines, so a pid means something only within a folder."""
        return os.path.dirname(self.file), pid


class _Merger:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.file = ""
        self.running: dict[int | None, _Process] = {}  # in this file, by pid
        self.last_pid: int | None = None
        self.runs: Counter[tuple[str, int | None]] = Counter()
        self.execs: dict[tuple[str, int | None], list[_Process]] = {}
        self.uses: Counter[str] = Counter()
        self.sites: dict[tuple[str, ...], records.Hit] = {}  # each once; its finding may be in a later file
        self.suppressions: dict[tuple[str, str], records.Suppression] = {}
        self.notices: set[str] = set()
        self.used_suppressions: set[tuple[str, str]] = set()

    def problem(self, kind: ProblemKind, message: str, place: str = "") -> None:
        self.report.problems.append(Problem(kind, place or self.file, message))

    def read(self, file: str, lines: Iterable[str]) -> None:
        self.file, self.running, self.last_pid = file, {}, None
        self.report.files += 1
        processes_before = self.report.processes
        errors: list[tuple[int, str]] = []
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    self.add(json.loads(line))
            except MalformedError as error:
                errors.append((number, str(error)))
            except (ValueError, RecursionError):
                if line.startswith("{") and not line.endswith("\n") and self.running:
                    self.problem(ProblemKind.TRUNCATED, "the last line is cut short", f"{file}:{number}")
                else:
                    errors.append((number, "this line is not a JSON object, as --report-file writes"))
        if errors:
            more = f" (and {len(errors) - 1:,} more bad lines)" if errors[1:] else ""
            self.problem(ProblemKind.MALFORMED, errors[0][1] + more, f"{file}:{errors[0][0]}")
        elif self.report.processes == processes_before:
            self.problem(ProblemKind.EMPTY, "no process is recorded, so nothing is known to have been checked")
        for process in self.running.values():
            self.killed(process)

    def killed(self, process: _Process) -> None:
        self.problem(ProblemKind.TRUNCATED, f"{process.title} has no summary: it was killed, or is still running")

    def add(self, record: Any) -> None:
        if not isinstance(record, dict) or "record" not in record:
            raise MalformedError('this is not a record of undefgrind\'s: it has no key "record"')
        kind, pid = record["record"], record.get("pid", self.last_pid)
        check(kind, str)
        if "pid" in record:
            check(pid, int, "pid")
        if kind == "run":
            self.add_run(record, pid)
        elif kind == "notice":
            self.add_notice(record)
        elif kind in ("finding", "repeat", "site", "fault", "summary"):
            if pid not in self.running:
                self.running[pid] = _Process(self.file, pid, {})
                self.problem(ProblemKind.MALFORMED, f'the "run" record of process {pid} is missing or unusable')
            process = self.running[pid]
            process.counts[kind] += 1
            if kind == "fault":
                check(record, records.FaultRecord)
                problem = ProblemKind.UNNAMED if record.get("names_lost") else ProblemKind.FAULT
                self.problem(problem, f"{process.title}: {record.get('message', 'partly unchecked')}")
            elif kind == "summary":
                self.add_summary(record, self.running.pop(pid))
            elif kind == "site":
                self.add_site(record)
            else:
                self.add_hit(record, process)

    def add_notice(self, record: Any) -> None:
        """Every process that loads the framework says the same, and once is enough."""
        check(record, records.NoticeRecord)
        message = record.get("message", "partly unchecked")
        if message not in self.notices:
            self.notices.add(message)
            self.problem(ProblemKind.NOTICE, message)

    def add_run(self, record: Any, pid: int | None) -> None:
        check(record, records.RunRecord)
        if record.get("format") != records.FORMAT:
            raise MalformedError(
                f"the format is {record.get('format')}, and this undefgrind-report reads only format {records.FORMAT}"
            )
        if pid in self.running:
            self.killed(self.running[pid])
        self.last_pid = pid
        process = self.running[pid] = _Process(self.file, pid, record)
        self.runs[process.key(pid)] += 1
        self.report.processes += 1
        if "version" in record:
            self.report.versions.add(record["version"])

    def add_hit(self, record: Any, process: _Process) -> None:
        check(record, records.Hit)
        fingerprint = record.get("fingerprint")
        if not fingerprint or not record.get("kind"):
            raise MalformedError('a finding needs a "fingerprint" and a "kind"')
        finding = self.report.findings.get(fingerprint)
        # A forked child writes only a `repeat` of its parent's finding. If the child's file is read first, that
        # short record stands in until the whole one comes.
        if not finding or (record["record"] == "finding" and finding.is_repeat):
            check(record, records.FindingRecord)
            if finding:
                finding.set_record(record, process.run, self.report.store)
            else:
                finding = self.report.findings[fingerprint] = Finding(record, process.run, self.report.store)
        finding.fingerprints.add(record)
        if "test" in record:
            finding.tests.add(record["test"])
        if fingerprint not in process.fingerprints:
            process.fingerprints.add(fingerprint)
            self.uses[fingerprint] += 1  # the summary, if there is one, adds the other uses
            finding.processes += 1
            finding.commands[tuple(process.run.get("command", []))] += 1

    def add_site(self, record: Any) -> None:
        check(record, records.Hit)
        self.sites[(record.get("fingerprint", ""), *record.get("previous_fingerprints", ()))] = record

    def add_summary(self, record: Any, process: _Process) -> None:
        check(record, records.SummaryRecord)
        for kind, key in ("finding", "findings"), ("fault", "faults"):
            if record.get(key, 0) > process.counts[kind]:
                message = f"{process.title} wrote {record[key]} {kind} records, but {process.counts[kind]} are here"
                self.problem(ProblemKind.MALFORMED, message)
        for fingerprint, uses in record.get("uses", {}).items():
            self.uses[fingerprint] += max(0, uses - (fingerprint in process.fingerprints))
        for fingerprint, sites in record.get("allocation_sites", {}).items():
            if finding := self.report.findings.get(fingerprint):
                finding.allocation_sites = max(finding.allocation_sites, sites)
        self.report.suppressed_uses += record.get("suppressed", 0)
        for entry in record.get("suppressions", []):
            # Shards may reach one file by different paths.
            identity = os.path.basename(entry.get("file", "")), f"{entry.get('line')} {entry.get('name')}"
            self.suppressions.setdefault(identity, entry)
            if entry.get("uses"):
                self.used_suppressions.add(identity)
        if record.get("exec"):
            self.execs.setdefault(process.key(process.pid), []).append(process)

    def finish(self) -> None:
        for site in self.sites.values():
            if found := self.report.findings.get(site.get("fingerprint", "")):
                found.fingerprints.add(site)
        for fingerprint, finding in self.report.findings.items():
            finding.uses = self.uses[fingerprint]
        unused = (entry for identity, entry in self.suppressions.items() if identity not in self.used_suppressions)
        self.report.unused_suppressions = list(unused)

        # If the tool followed an exec, the same pid has one more `run` record. Otherwise the new program ran unchecked.
        # That is expected of a child, but in the program that the user started it means that nothing was checked.
        for key, processes in self.execs.items():
            process = processes[-1]
            if self.runs[key] > len(processes):
                continue
            if self.runs[process.key(process.run.get("ppid"))]:
                self.report.unchecked_children += 1
            else:
                message = f"{process.title} became another program, which ran unchecked: add --trace-children=yes"
                self.problem(ProblemKind.TRUNCATED, message, process.file)
