"""The merged findings of all report files, and the problems with those files. Every writer works from a Report."""

import shlex
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

from .fingerprints import Fingerprints
from .notes import Step, explanation
from .records import Declaration, FindingRecord, Frame, Origin, RunRecord, Suppression
from .sources import Sources
from .store import RecordStore
from .text import count_of

KINDS = {
    "UninitCondition": "A branch depends on an uninitialised value",
    "UninitValue": "An uninitialised value is used as an address or a jump target",
    "SyscallParam": "Uninitialised data is passed to a system call",
    "ClientCheck": "The program's own check found uninitialised data",
    "DeviceCopy": "Uninitialised data is copied to a GPU",
    "WorkerBatch": "A DataLoader's worker sends a batch with uninitialised data",
    "UninitArgument": "An uninitialised value is passed to a function",
    "UninitReturn": "An uninitialised value is returned from a function",
    "InvalidFree": "A pointer that is not a live block is freed",
    "InvalidRead": "Memory outside a block, or in a freed one, is read",
    "InvalidWrite": "Memory outside a block, or in a freed one, is written",
    "MismatchedFree": "A block is released by a function that does not go with its allocator",
    "Overlap": "The source and the destination of a copy overlap",
    "Leak_DefinitelyLost": "A block is never freed, and the program has no pointer to it",
    "Leak_IndirectlyLost": "A block is never freed, and only lost blocks point to it",
    "Leak_PossiblyLost": "A block is never freed, and is reached only through a pointer to the inside of a block",
    "Leak_StillReachable": "A block is never freed, though the program can still reach it",
}


# What happens at the place of a finding, where that is not a use of a value.
_LAST_STEPS = {
    "InvalidFree": "Wrongly freed",
    "MismatchedFree": "Wrongly freed",
    "InvalidRead": "Read",
    "InvalidWrite": "Written",
    "Overlap": "Copied",
}


class Status(IntEnum):
    CLEAN = 0
    NEW_FINDINGS = 1
    INCOMPLETE = 2


class ProblemKind(Enum):
    """The ways in which the input can be incomplete. With any but a notice, the programs are not known to be clean."""

    MISSING = "missing"
    EMPTY = "empty"
    MALFORMED = "malformed"
    TRUNCATED = "truncated"
    FAULT = "fault"
    UNNAMED = "unnamed"  # the describer failed, so fingerprints are not those of other runs
    NOTICE = "notice"  # a framework's memory is partly hidden, or its version is unknown


class Problem(NamedTuple):
    kind: ProblemKind
    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.kind.value}: {self.place}: {self.message}"


class Accepted(NamedTuple):
    """An entry of the baseline."""

    fingerprint: str
    message: str
    note: str


def _frame_at(place: Declaration) -> Frame:
    return {"file": place["file"], "directory": place.get("directory", ""), "line": place.get("line", 0)}


class Finding:
    """One root cause. `record` is its first report, and the counts cover every process.

    Only what is needed to sort and compare findings stays in memory. The record itself is loaded on demand.
    """

    def __init__(self, record: FindingRecord, run: RunRecord, store: RecordStore) -> None:
        self.fingerprint = record["fingerprint"]
        self.fingerprints = Fingerprints.of(record)
        self.uses = 0
        self.processes = 0
        self.allocation_sites = 1  # the most that one process hit
        self.commands: Counter[tuple[str, ...]] = Counter()
        self.tests: set[str] = set()
        self.accepted: Accepted | None = None
        self.set_record(record, run, store)

    def set_record(self, record: FindingRecord, run: RunRecord, store: RecordStore) -> None:
        """`run` is that of the process which wrote the record."""
        self._stored = store.add(record)
        self.is_repeat = record.get("record") == "repeat"
        self.directory = run.get("directory", "")
        self.program = next(iter(run.get("command", [])), "")
        self.kind = record["kind"]
        self.headline = record.get("headline") or KINDS.get(self.kind, self.kind)
        self.message = record.get("message") or record.get("origin", {}).get("field") or self.headline

    @property
    def record(self) -> FindingRecord:
        return self._stored.load()

    @property
    def state(self) -> str:
        return "known" if self.accepted else "new"

    @property
    def origin(self) -> Origin:
        return self.record.get("origin", {})

    @property
    def is_leak(self) -> bool:
        return self.kind.startswith("Leak_")

    @property
    def counts_text(self) -> str:
        uses = count_of(self.uses, "loss record" if self.is_leak else "use")
        sites = f", from {self.allocation_sites:,} allocation sites" if self.allocation_sites > 1 else ""
        return f"{uses} in {count_of(self.processes, 'process', 'processes')}{sites}"

    @property
    def command_lines(self) -> list[str]:
        return [shlex.join(command) for command, _ in self.commands.most_common() if command]

    @property
    def steps(self) -> list[Step]:
        """The events in the life of the value, oldest first. The last is the use."""
        title = "Allocated" if self.is_leak else _LAST_STEPS.get(self.kind, "Used")
        use = Step(title, self.record.get("use", {}))
        return [*(step for step in explanation(self.record) if step.stacks), use]

    @property
    def fixes(self) -> list[Step]:
        """Where the forgotten member is declared, and the constructor that forgot it."""
        origin = self.origin
        places = [
            ("{} is declared here", origin.get("declaration")),
            ("{} is declared here", origin.get("outer_declaration")),
            ("The constructor {} left it unset", origin.get("constructor")),
        ]
        return [
            Step(title.format(at.get("name", "")), {"stack": [_frame_at(at)]})
            for title, at in places
            if at and "file" in at
        ]

    @property
    def remarks(self) -> list[str]:
        """The sentences that tell of no place, such as what else was unwritten."""
        return [step.title for step in explanation(self.record) if not step.stacks]


@dataclass
class Report:
    sources: Sources
    findings: dict[str, Finding] = field(default_factory=dict)  # by fingerprint
    store: RecordStore = field(default_factory=RecordStore)
    problems: list[Problem] = field(default_factory=list)
    unused_suppressions: list[Suppression] = field(default_factory=list)  # by no process
    versions: set[str] = field(default_factory=set)
    files: int = 0
    processes: int = 0
    unchecked_children: int = 0
    suppressed_uses: int = 0
    has_baseline: bool = False
    absent: list[Accepted] = field(default_factory=list)  # in the baseline, but not in the reports
    warnings: list[str] = field(default_factory=list)  # about the baseline; they fail nothing
    allow_truncated: bool = False

    def is_fatal(self, problem: Problem) -> bool:
        is_allowed = self.allow_truncated and problem.kind is ProblemKind.TRUNCATED
        return not is_allowed and problem.kind is not ProblemKind.NOTICE

    @property
    def is_complete(self) -> bool:
        return not any(map(self.is_fatal, self.problems))

    @property
    def absent_state(self) -> str:
        """With incomplete input, an absent finding may be in a report that was lost, so it is not called fixed."""
        return "fixed" if self.is_complete else "not seen"

    @property
    def ordered(self) -> list[Finding]:
        """New ones first, in an order that does not depend on the files' names."""
        return sorted(self.findings.values(), key=lambda f: (f.accepted is not None, f.message, f.fingerprint))

    @property
    def new(self) -> list[Finding]:
        return [finding for finding in self.ordered if not finding.accepted]

    @property
    def known(self) -> list[Finding]:
        return [finding for finding in self.ordered if finding.accepted]

    @property
    def status(self) -> Status:
        if not self.is_complete:
            return Status.INCOMPLETE
        return Status.NEW_FINDINGS if self.new else Status.CLEAN

    @property
    def outcome(self) -> str:
        """One line, such as "Failed: 1 new, 2 known, 0 fixed"."""
        if self.has_baseline:
            counts = f"{len(self.new)} new, {len(self.known)} known, {len(self.absent)} {self.absent_state}"
        else:
            counts = count_of(len(self.findings), "finding")
        word = {Status.CLEAN: "Passed", Status.NEW_FINDINGS: "Failed", Status.INCOMPLETE: "Incomplete"}[self.status]
        problems = f"; {count_of(len(self.problems), 'problem')} with the input" if self.problems else ""
        return f"{word}: {counts}{problems}"

    @property
    def coverage(self) -> str:
        text = f"Read {count_of(self.processes, 'process', 'processes')} from {count_of(self.files, 'file')}."
        if self.suppressed_uses:
            text += f" Suppressions hid {count_of(self.suppressed_uses, 'use')}."
        if self.unchecked_children:
            programs = count_of(self.unchecked_children, "program")
            text += f" They started {programs} that ran unchecked (see --trace-children)."
        return text

    @property
    def unused_suppression_names(self) -> list[str]:
        return [f"{s.get('name')} ({s.get('file')}:{s.get('line')})" for s in self.unused_suppressions]

    def frame_of(self, finding: Finding, step: Step) -> Frame:
        """The frame that a person would open first."""
        return self.sources.main_frame(step.stacks, finding.directory)

    def place_of(self, finding: Finding, step: Step) -> str:
        return self.sources.describe(self.frame_of(finding, step), finding.directory)
