"""The file of accepted findings. People edit it and review it, so it is sorted, and keeps the keys that they add."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any, TypedDict

from .model import Accepted, Finding, Report
from .records import MalformedError, check

FORMAT = 1


class _Entry(TypedDict, total=False):
    fingerprint: str
    message: str
    note: str


class _Document(TypedDict, total=False):
    undefgrind_baseline: int
    findings: list[_Entry]


class BaselineError(Exception):
    pass


class Baseline:
    def __init__(self, path: str, may_be_missing: bool) -> None:
        """Raises BaselineError or OSError."""
        self.path = path
        self.document: dict[str, Any] = {"undefgrind_baseline": FORMAT, "findings": []}
        if os.path.exists(path):
            self.document = _load(path)
        elif not may_be_missing:
            raise BaselineError(f"{path}: there is no such baseline. undefgrind-report --update-baseline creates one.")
        self.entries = {entry["fingerprint"].strip().lower(): entry for entry in self.document["findings"]}

    def apply(self, report: Report) -> None:
        accepted = {
            fingerprint: Accepted(fingerprint, entry.get("message", ""), entry.get("note", ""))
            for fingerprint, entry in self.entries.items()
        }
        report.has_baseline = True
        for finding in report.findings.values():
            finding.accepted = accepted.pop(finding.fingerprint, None)
        report.absent = list(accepted.values())

    def accept(self, finding: Finding) -> None:
        entry = {"fingerprint": finding.fingerprint, "kind": finding.kind, "message": finding.message, "note": ""}
        self.entries.setdefault(finding.fingerprint, entry)

    def drop(self, accepted: Accepted) -> None:
        del self.entries[accepted.fingerprint]

    def save(self) -> None:
        """Replaces the file whole or not at all, since it holds people's notes."""
        findings = [self.entries[fingerprint] for fingerprint in sorted(self.entries)]
        text = json.dumps(self.document | {"findings": findings}, indent=2, ensure_ascii=False) + "\n"
        target = Path(self.path).resolve()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as folder:
                partial = Path(folder, target.name)
                partial.write_text(text, encoding="utf-8", errors="backslashreplace")
                partial.replace(target)
        except OSError as error:
            raise BaselineError(f"cannot write {self.path}: {error.strerror}") from None


def select(report: Report, prefix: str) -> Finding:
    """The one finding whose fingerprint begins so."""
    found = [f for f in report.findings.values() if prefix and f.fingerprint.startswith(prefix.lower())]
    if len(found) != 1:
        raise BaselineError(f"--accept={prefix}: {len(found) or 'no'} findings have a fingerprint that begins so")
    return found[0]


def _load(path: str) -> dict[str, Any]:
    try:
        with open(path, encoding="utf-8-sig") as file:
            document: dict[str, Any] = json.load(file)
        if not isinstance(document, dict) or "undefgrind_baseline" not in document:
            raise MalformedError('it has no key "undefgrind_baseline"')
        if document["undefgrind_baseline"] != FORMAT:
            found = document["undefgrind_baseline"]
            raise BaselineError(f"{path}: the format is {found!r}, and this undefgrind-report reads only {FORMAT}")
        check(document, _Document)
        if "findings" not in document or not all(entry.get("fingerprint") for entry in document["findings"]):
            raise MalformedError('it needs a list "findings", each with a "fingerprint"')
    except (MalformedError, ValueError, RecursionError) as error:
        raise BaselineError(f"{path} is not a baseline as --update-baseline writes it: {error}") from None
    return document
