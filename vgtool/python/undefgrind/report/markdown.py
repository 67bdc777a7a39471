"""GitHub's Markdown, for a job's summary or a comment. Whatever comes from a report is set as code."""

import re
from collections.abc import Iterator

from .model import Finding, Report
from .terminal import facts, full_text
from .text import count_of, first_few, one_line

# GitHub refuses a job summary of more than 1 MiB.
_MOST_BYTES = 900_000
_MOST_ITEMS = 100
_MOST_CHARACTERS_IN_CODE = 300


def render(report: Report) -> Iterator[str]:
    head = f"## undefgrind\n\n**{report.outcome}**\n\n{report.coverage}\n"
    head += _section("Problems with the input", [_code(str(problem)) for problem in report.problems])
    known = [_entry(f.fingerprint, f.message, f.accepted.note) for f in report.known if f.accepted]
    tail = _section("Known", known)
    tail += _section(report.absent_state.capitalize(), [_entry(*entry) for entry in report.absent])
    tail += _section("Unused suppressions", list(map(_code, report.unused_suppression_names)))

    room = _MOST_BYTES - len((head + tail).encode())
    new = report.new
    parts: list[str] = []
    for finding in new:
        part = _finding(report, finding)
        room -= len(part.encode())
        if room < 0:
            parts.append(f"\nThere is no room here for {count_of(len(new) - len(parts), 'more new finding')}.\n")
            break
        parts.append(part)
    yield head + "".join(parts) + tail


def _finding(report: Report, finding: Finding) -> str:
    items = [f"{_code(finding.kind)}, {finding.counts_text}, fingerprint {_code(finding.fingerprint)}"]
    *earlier, use = finding.steps
    items += [f"{_code(step.title)} at {_code(report.place_of(finding, step))}" for step in earlier]
    items += [f"{use.title} at {_code(report.place_of(finding, use))}", *map(_code, finding.remarks)]
    items += [f"{title}: {', '.join(map(_code, values))}" for title, values in facts(finding, 5)]
    text = full_text(report, finding)
    fence = _ticks(text, 3)
    return (
        _section(f"New: {_code(finding.message)}", items)
        + f"\n<details><summary>Stacks</summary>\n\n{fence}text\n{text}\n{fence}\n\n</details>\n"
    )


def _entry(*texts: str) -> str:
    return " ".join(_code(text) for text in texts if text)


def _section(title: str, items: list[str]) -> str:
    return f"\n### {title}\n\n" + "".join(f"- {item}\n" for item in first_few(items, _MOST_ITEMS)) if items else ""


def _ticks(text: str, at_least: int) -> str:
    """More backticks than any run in the text."""
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    text = one_line(text)
    if len(text) > _MOST_CHARACTERS_IN_CODE:
        text = text[:_MOST_CHARACTERS_IN_CODE] + "..."
    ticks = _ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text or not text else f"`{text}`"
