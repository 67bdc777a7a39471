"""The file of accepted findings. People edit it and review it, so it is sorted, and keeps the keys that they add."""

import json
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypedDict

from .fingerprints import Fingerprints
from .model import Accepted, Finding, Report
from .records import Fingerprinted, MalformedError, check

FORMAT = 1


class _Entry(Fingerprinted, total=False):
    kind: str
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
        self._set_entries(self.document["findings"])

    def _set_entries(self, entries: list[_Entry]) -> None:
        self.entries = entries
        # Each of these gives positions in `entries`.
        self._by_fingerprint: dict[str, list[int]] = {}
        self._by_text: dict[str, list[int]] = {}
        self._by_previous: dict[str, list[int]] = {}
        for at, entry in enumerate(entries):
            self._by_fingerprint.setdefault(_fingerprint_of(entry), []).append(at)
            for fingerprint in entry.get("text_fingerprints", ()):
                self._by_text.setdefault(fingerprint, []).append(at)
            for fingerprint in entry.get("previous_fingerprints", ()):
                self._by_previous.setdefault(fingerprint, []).append(at)

    def _entries_of_cause(self, found: Fingerprints) -> set[int]:
        """Where an entry and a finding both know their source lines, those decide. So two calls that change places do
        not change entries, and a call keeps its entry when another is added beside it."""
        same = _look_up(self._by_fingerprint, [found.current, *found.of_text])
        if found.of_text:
            same = {at for at in same if not self.entries[at].get("text_fingerprints")}
        if found.version == 1:  # a report from before the upgrade
            same |= _look_up(self._by_previous, [found.current])
        return same | _look_up(self._by_text, found.of_text)

    def _entries_for(self, found: Fingerprints) -> list[int]:
        """Those of its cause, and those that release 0.1.0 wrote for any of its allocation sites."""
        return sorted(self._entries_of_cause(found) | _look_up(self._by_fingerprint, found.previous))

    def knows(self, found: Fingerprints) -> bool:
        """Entries of release 0.1.0 count only if there is one for every allocation site."""
        has_every_site = bool(found.previous) and all(old in self._by_fingerprint for old in found.previous)
        return has_every_site or bool(self._entries_of_cause(found))

    def apply(self, report: Report) -> None:
        report.has_baseline = True
        seen: set[int] = set()
        for finding in report.findings.values():
            positions = self._entries_for(finding.fingerprints)
            seen.update(positions)
            is_known = self.knows(finding.fingerprints)
            finding.accepted = _accepted([self.entries[at] for at in positions]) if is_known else None
        report.warnings = self.warnings(report.findings.values())
        absent = (entry for at, entry in enumerate(self.entries) if at not in seen)
        report.absent = list({_fingerprint_of(entry): _accepted([entry]) for entry in absent}.values())

    def warnings(self, findings: Iterable[Finding]) -> list[str]:
        """Release 0.1.0 took all the tensors of one Python line for one cause. An entry of that release still makes
        them all known, so say which ones it covers that it was not written for."""
        covered: dict[int, list[Finding]] = {}
        for finding in findings:
            found = finding.fingerprints
            if _tensor_in(finding.message) and self.knows(found) and not self._entries_of_cause(found):
                for at in _look_up(self._by_fingerprint, found.previous):
                    covered.setdefault(at, []).append(finding)
        return [
            f"The baseline's entry {_fingerprint_of(self.entries[at])} is from release 0.1.0, and may not have been"
            f" meant for {finding.fingerprint}: {finding.message}. Review it, then use --update-baseline."
            for at, group in sorted(covered.items())
            for finding in group
            if len(group) > 1
            or _tensor_in(self.entries[at].get("message", "")) not in (None, _tensor_in(finding.message))
        ]

    def accept(self, findings: Iterable[Finding]) -> int:
        """Adds those that it does not know, and returns their number."""
        new = {finding.fingerprint: finding for finding in findings if not self.knows(finding.fingerprints)}
        self._set_entries([*self.entries, *(_rewritten({}, finding) for finding in new.values())])
        return len(new)

    def renew(self, findings: Iterable[Finding]) -> int:
        """Gives each entry the present fingerprints of its finding, and drops the entries that have none.

        One entry may become several. Several may come to share a fingerprint, and stay apart if people have written
        different things in them. Returns how many findings' entries have another fingerprint than before.
        """
        renewed: list[_Entry] = []
        changed = 0
        for finding in findings:
            old = [self.entries[at] for at in self._entries_for(finding.fingerprints)]
            by_remarks = {_remarks(entry): _rewritten(entry, finding) for entry in reversed(old)}
            if len(by_remarks) > 1:
                by_remarks.pop(_remarks({}), None)
            renewed += reversed(by_remarks.values())
            changed += not {*map(_fingerprint_of, old)} <= {*map(_fingerprint_of, by_remarks.values())}
        self._set_entries(list({json.dumps(entry): entry for entry in renewed}.values()))
        return changed

    def save(self) -> None:
        """Replaces the file whole or not at all, since it holds people's notes."""
        findings = sorted(self.entries, key=_fingerprint_of)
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


def _fingerprint_of(entry: _Entry) -> str:
    return entry["fingerprint"].strip().lower()


def _tensor_in(message: str) -> str | None:
    """The name, type and shape."""
    match = re.search(r" of (.*tensor .*\]\)) was read", message)
    return match[1] if match else None


def _look_up(index: dict[str, list[int]], fingerprints: Iterable[str]) -> set[int]:
    return {at for fingerprint in fingerprints for at in index.get(fingerprint, ())}


def _accepted(entries: list[_Entry]) -> Accepted:
    notes = dict.fromkeys(entry["note"] for entry in entries if entry.get("note"))
    return Accepted(_fingerprint_of(entries[0]), entries[0].get("message", ""), "; ".join(notes))


def _remarks(entry: _Entry) -> str:
    """What people have written in an entry, in a form that can be compared."""
    ours = {"kind", "message", *Fingerprinted.__optional_keys__}
    return json.dumps({key: value for key, value in entry.items() if key not in ours and (key, value) != ("note", "")})


def _rewritten(entry: _Entry, finding: Finding) -> _Entry:
    found = finding.fingerprints
    is_same = "fingerprint" in entry and _fingerprint_of(entry) == found.current
    if entry.get("fingerprint_version", 1) > found.version or (is_same and not found.of_text):
        return entry  # it knows more than this report does
    fresh: Any = {**found.as_keys(), "kind": finding.kind, "message": finding.message, "note": ""}
    ours = Fingerprinted.__optional_keys__ | (set() if is_same else {"kind", "message"})
    rewritten: _Entry = fresh | {key: value for key, value in entry.items() if key not in ours}
    return rewritten


def select(report: Report, prefix: str) -> Finding:
    """The one finding whose fingerprint begins so, or failing that, one of whose other fingerprints does."""
    found = [f for f in report.findings.values() if prefix and f.fingerprint.startswith(prefix.lower())]
    if prefix and not found:
        others = ((f, (*f.fingerprints.previous, *f.fingerprints.of_text)) for f in report.findings.values())
        found = [f for f, fingerprints in others if any(other.startswith(prefix.lower()) for other in fingerprints)]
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
