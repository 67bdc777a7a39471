"""What the reports amount to. Every writer works from a Report."""

import shlex
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

from .records import FindingRecord, Frame, Origin, Stacks, Suppression, Tensor
from .sources import Sources
from .text import count_of

KINDS = {
    "UninitCondition": "A branch depends on an uninitialised value",
    "UninitValue": "An uninitialised value is used as an address or a jump target",
    "SyscallParam": "Uninitialised data is passed to a system call",
    "ClientCheck": "The program's own check found uninitialised data",
    "DeviceCopy": "Uninitialised data is copied to a GPU",
    "InvalidFree": "A pointer that is not a live block is freed",
}
_ORIGIN_TITLES = {"stack": "Declared", "tensor": "Created", "pool": "Handed out", "client": "Marked undefined"}


class Status(IntEnum):
    CLEAN = 0
    NEW_FINDINGS = 1
    NO_VERDICT = 2


class Flaw(Enum):
    """Why the input does not show that the programs are clean."""

    MISSING = "missing"
    EMPTY = "empty"
    MALFORMED = "malformed"
    TRUNCATED = "truncated"
    FAULT = "fault"


class Problem(NamedTuple):
    flaw: Flaw
    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.flaw.value}: {self.place}: {self.message}"


class Step(NamedTuple):
    """One event in the life of an undefined value."""

    title: str
    stacks: Stacks
    is_minor: bool = False  # a copy into nothing that has a name


class Accepted(NamedTuple):
    """An entry of the baseline."""

    fingerprint: str
    message: str
    note: str


def tensor_title(tensor: Tensor) -> str:
    facts = [tensor.get("framework"), tensor.get("dtype"), f"shape {tensor['shape']}" if "shape" in tensor else None]
    name = f'tensor "{tensor["name"]}"' if "name" in tensor else "a tensor"
    return f"{name} ({', '.join(filter(None, facts))})" if any(facts) else name


@dataclass
class Finding:
    """One root cause. `record` is its first report, and the counts cover every process."""

    record: FindingRecord
    directory: str = ""  # of the process that wrote the record
    uses: int = 0
    processes: int = 0
    commands: Counter[tuple[str, ...]] = field(default_factory=Counter)
    tests: set[str] = field(default_factory=set)
    accepted: Accepted | None = None

    @property
    def fingerprint(self) -> str:
        return self.record["fingerprint"]

    @property
    def kind(self) -> str:
        return self.record["kind"]

    @property
    def state(self) -> str:
        return "known" if self.accepted else "new"

    @property
    def origin(self) -> Origin:
        return self.record.get("origin", {})

    @property
    def headline(self) -> str:
        return self.record.get("headline") or KINDS.get(self.kind, self.kind)

    @property
    def message(self) -> str:
        return self.record.get("message") or self.origin.get("field") or self.headline

    @property
    def tally(self) -> str:
        return f"{count_of(self.uses, 'use')} in {count_of(self.processes, 'process', 'processes')}"

    @property
    def command_lines(self) -> list[str]:
        return [shlex.join(command) for command, _ in self.commands.most_common() if command]

    @property
    def steps(self) -> list[Step]:
        """Oldest first. The last is the use."""
        steps = [Step(_ORIGIN_TITLES.get(self.origin.get("kind", ""), "Allocated"), self.origin)]
        steps.append(Step("Freed", self.origin.get("freed", {})))
        for event in self.record.get("history", []):
            if event.get("event") == "read":
                steps.append(Step("First read", event))
            elif event.get("event") == "copy":
                target = f" into {tensor_title(event['tensor'])}" if "tensor" in event else ""
                steps.append(Step(f"Copied{target}", event, is_minor="name" not in event.get("tensor", {})))
        steps = [step for step in steps if step.stacks.get("stack") or step.stacks.get("python_stack")]
        return [*steps, Step("Wrongly freed" if self.kind == "InvalidFree" else "Used", self.record.get("use", {}))]


@dataclass
class Report:
    sources: Sources
    findings: dict[str, Finding] = field(default_factory=dict)  # by fingerprint
    problems: list[Problem] = field(default_factory=list)
    unused_suppressions: list[Suppression] = field(default_factory=list)  # by no process
    versions: set[str] = field(default_factory=set)
    files: int = 0
    processes: int = 0
    unchecked_children: int = 0
    suppressed_uses: int = 0
    has_baseline: bool = False
    absent: list[Accepted] = field(default_factory=list)  # in the baseline, but not in the reports
    allow_truncated: bool = False

    def is_fatal(self, problem: Problem) -> bool:
        return not (self.allow_truncated and problem.flaw is Flaw.TRUNCATED)

    @property
    def is_complete(self) -> bool:
        return not any(map(self.is_fatal, self.problems))

    @property
    def absent_state(self) -> str:
        """A finding may be absent only because its report is."""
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
            return Status.NO_VERDICT
        return Status.NEW_FINDINGS if self.new else Status.CLEAN

    @property
    def verdict(self) -> str:
        if self.has_baseline:
            counts = f"{len(self.new)} new, {len(self.known)} known, {len(self.absent)} {self.absent_state}"
        else:
            counts = count_of(len(self.findings), "finding")
        word = {Status.CLEAN: "Passed", Status.NEW_FINDINGS: "Failed", Status.NO_VERDICT: "Incomplete"}[self.status]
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

    def story_of(self, finding: Finding) -> list[Step]:
        """Its steps, without the minor ones that take the value to no other line."""
        steps = finding.steps
        places = [self.place_of(finding, step) for step in steps]
        return [
            step
            for at, step in enumerate(steps)
            if not (step.is_minor and places[at] in (places[-1], *places[at - 1 : at]))
        ]

    def frame_of(self, finding: Finding, step: Step) -> Frame:
        """The frame that a person would open first."""
        return self.sources.telling_frame(step.stacks, finding.directory)

    def place_of(self, finding: Finding, step: Step) -> str:
        return self.sources.describe(self.frame_of(finding, step), finding.directory)
