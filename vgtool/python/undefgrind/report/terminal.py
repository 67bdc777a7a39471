"""The summary for a terminal or a job's log. The outcome comes last, since a log is read from its end."""

import textwrap
from collections.abc import Iterator

from .model import Finding, Report, Status
from .sources import frames_of
from .text import count_of, first_few, one_line, printable

_RED, _GREEN, _YELLOW = 31, 32, 33
_MOST_PROBLEMS = 20
_MOST_EXPLAINED = 1000  # without --verbose, later findings get one line each


def facts(finding: Finding, limit: int) -> list[tuple[str, list[str]]]:
    """What the merge and the baseline add to a finding, with up to about `limit` items under each title."""
    lists = [
        ("Tests", sorted(finding.tests)),
        ("Commands", finding.command_lines),
        ("Note", [finding.accepted.note] if finding.accepted and finding.accepted.note else []),
    ]
    return [(title, first_few(items, limit)) for title, items in lists if items]


def brief(report: Report, finding: Finding, limit: int = 3) -> list[str]:
    """One line for each step, remark and fact."""
    lines = [f"{finding.headline} ({finding.counts_text})"]
    lines += [f"{step.title} at {report.place_of(finding, step)}" for step in finding.steps]
    lines += finding.remarks
    lines += [f"{title}: {', '.join(items)}" for title, items in facts(finding, limit)]
    return list(map(one_line, lines))


def full_text(report: Report, finding: Finding) -> str:
    """The finding with its whole stacks."""
    if "text" in finding.record:
        return printable(finding.record["text"].rstrip())
    lines = [finding.headline, f" {finding.message}"]
    for step in finding.steps:
        lines.append(f" {step.title}")
        lines += [f"   {report.sources.describe(frame, finding.directory)}" for frame in frames_of(step.stacks)]
    return "\n".join(map(one_line, lines))


def render(report: Report, colour: bool = False, verbose: bool = False) -> Iterator[str]:
    def paint(text: str, code: int) -> str:
        return f"\x1b[1;{code}m{one_line(text)}\x1b[0m" if colour else one_line(text)

    def title(state: str, code: int, fingerprint: str, message: str) -> str:
        return f"{paint(state.upper(), code)} {one_line(fingerprint)} {one_line(message)}"

    def heading(finding: Finding) -> str:
        return title(finding.state, _YELLOW if finding.accepted else _RED, finding.fingerprint, finding.message)

    ordered, new = report.ordered, report.new
    explained = ordered if verbose else new[:_MOST_EXPLAINED]
    for finding in explained:
        lines = [heading(finding), *(f"    {line}" for line in brief(report, finding, 100 if verbose else 3))]
        if verbose:
            lines += ["", textwrap.indent(full_text(report, finding), "    ")]
        yield "\n".join(lines) + "\n\n"

    blocks = []
    if len(explained) < len(new):
        blocks.append([f"--verbose also explains the next {count_of(len(new) - len(explained), 'new finding')}."])
    absent_colour = _GREEN if report.is_complete else _YELLOW
    blocks.append(
        list(map(heading, ordered[len(explained) :]))
        + [title(report.absent_state, absent_colour, entry.fingerprint, entry.message) for entry in report.absent]
    )
    unused = [f"Unused suppression: {name}" for name in report.unused_suppression_names]
    blocks.append(list(map(one_line, unused if verbose else first_few(unused, 3))))
    blocks.append([paint(line, _YELLOW) for line in report.warnings])
    problems = list(map(str, report.problems))
    blocks.append([paint(line, _YELLOW) for line in (problems if verbose else first_few(problems, _MOST_PROBLEMS))])
    blocks.append([report.coverage, paint(report.outcome, _GREEN if report.status is Status.CLEAN else _RED)])
    yield "\n\n".join("\n".join(lines) for lines in blocks if lines) + "\n"
