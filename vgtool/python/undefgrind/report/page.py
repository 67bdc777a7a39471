"""One HTML page that needs no other file. It reads the same without its script, which only filters."""

import base64
import hashlib
from collections.abc import Iterator
from pathlib import Path

from .draw_struct import draw_block, draw_struct
from .draw_tensor import draw_tensor
from .markup import Content, Markup, tag
from .model import Finding, Report
from .notes import Step
from .sources import frames_of
from .terminal import facts, full_text
from .text import count_of, first_few

_MOST_OPEN = 20
_MOST_ITEMS = 1000

# A browser is slow to open a page that is much larger. Findings past the cards get one row each, and the rest a count.
_MOST_CARDS = 1000
_MOST_CHARACTERS_IN_CARDS = 8_000_000
_MOST_ROWS = 5000
_MOST_CHARACTERS_IN_ROW = 300


def render(report: Report) -> Iterator[str]:
    style, script = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js"))
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"undefgrind. {report.outcome}"),
        tag("style", Markup(style)),
    ]
    ordered = report.ordered
    cards = _cards(report, ordered)
    listed, left_out = ordered[len(cards) :][:_MOST_ROWS], ordered[len(cards) + _MOST_ROWS :]
    rows = [_row(finding.state, finding.message, finding.fingerprint) for finding in listed]
    absent_state = report.absent_state
    absent = [_row(absent_state, entry.message, entry.fingerprint) for entry in report.absent[:_MOST_ITEMS]]
    if more := len(report.absent) - len(absent):
        absent.append([f"and {more:,} more"])
    body = [
        tag(
            "header",
            tag("h1", tag("small", "undefgrind"), tag("span", report.outcome, class_=report.status.name.lower())),
            tag("input", id="filter", type="search", placeholder="Filter", aria_label="Filter") if cards else None,
            tag("p", report.coverage, " ", tag("span", id="shown", role="status")),
            tag("p", _omissions(len(cards), listed, left_out), id="omissions") if listed else None,
        ),
        _list("problems", "Problems with the input", first_few(list(map(str, report.problems)), _MOST_ITEMS)),
        tag("main", cards),
        _list("more", "More findings", rows),
        _list("absent", "In the baseline, but not in these reports", absent),
        _list("suppressions", "Unused suppressions", first_few(report.unused_suppression_names, _MOST_ITEMS)),
        tag("script", Markup(script)),
    ]
    yield f"<!DOCTYPE html>\n{tag('html', tag('head', head), tag('body', body), lang='en')}\n"


def _cards(report: Report, findings: list[Finding]) -> list[Markup]:
    """For as many of the first findings as there is room for."""
    cards: list[Markup] = []
    room = _MOST_CHARACTERS_IN_CARDS
    for finding in findings[:_MOST_CARDS]:
        cards.append(_card(report, finding, is_open=len(cards) < _MOST_OPEN and not finding.accepted))
        room -= len(cards[-1])
        if room < 0:
            break
    return cards


def _row(state: str, message: str, fingerprint: str) -> list[str]:
    if len(message) > _MOST_CHARACTERS_IN_ROW:
        message = message[:_MOST_CHARACTERS_IN_ROW] + "..."
    return [_badge(state), message, " ", tag("code", fingerprint)]


def _omissions(cards: int, listed: list[Finding], left_out: list[Finding]) -> str:
    text = f"This page explains the first {count_of(cards, 'finding')}, new ones first, and lists {len(listed):,} more."
    if left_out:
        new = sum(not finding.accepted for finding in left_out)
        text += f" It leaves out {new:,} new and {len(left_out) - new:,} known."
    return f"{text} undefgrind-report --verbose explains them all."


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _badge(state: str) -> Markup:
    return tag("b", state, class_=f"badge {state.replace(' ', '-')}")


def _list(name: str, title: str, items: list[str] | list[list[str]]) -> Content:
    return tag("section", tag("h2", title), tag("ul", (tag("li", item) for item in items)), id=name) if items else None


def _card(report: Report, finding: Finding, is_open: bool) -> Markup:
    origin = finding.origin
    drawing = None if finding.is_leak else draw_tensor(origin) or draw_struct(origin) or draw_block(origin)
    link = tag("a", tag("code", finding.fingerprint), href=f"#{finding.fingerprint}")
    pairs = [(tag("dt", title), tag("dd", [tag("div", item) for item in items])) for title, items in facts(finding, 10)]
    texts = {"Full text": full_text(report, finding), "Suppression": finding.record.get("suppression")}
    return tag(
        "details",
        tag("summary", _badge(finding.state), tag("h2", finding.message)),
        tag("p", f"{finding.headline} · {finding.counts_text} · ", link, class_="about"),
        tag(
            "div",
            tag("ol", (_step(report, finding, step) for step in finding.steps)),
            drawing,
            class_="events",
        ),
        (tag("p", remark) for remark in finding.remarks),
        tag("dl", pairs),
        (
            tag("details", tag("summary", title), tag("pre", text), class_="text")
            for title, text in texts.items()
            if text
        ),
        class_="finding",
        id=finding.fingerprint,
        open="" if is_open else None,
    )


def _step(report: Report, finding: Finding, step: Step) -> Markup:
    sources, directory = report.sources, finding.directory
    frames = [
        tag("li", sources.describe(frame, directory), class_="own" if sources.project_path(frame, directory) else None)
        for frame in frames_of(step.stacks)
    ]
    line = sources.line_text(report.frame_of(finding, step), directory)
    place = tag("summary", report.place_of(finding, step), title=count_of(len(frames), "frame"))
    return tag("li", tag("b", step.title), tag("details", place, tag("ul", frames)), tag("pre", line) if line else None)
