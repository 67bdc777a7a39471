"""One HTML page that needs no other file. It reads the same without its script, which only filters."""

import base64
import hashlib
from pathlib import Path

from .draw_struct import draw_block, draw_struct
from .draw_tensor import draw_tensor
from .markup import Content, Markup, tag
from .model import Finding, Report, Step
from .sources import frames_of
from .terminal import facts, full_text
from .text import count_of, first_few

_MOST_OPEN = 20
_MOST_ITEMS = 1000


def render(report: Report) -> str:
    style, script = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js"))
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"undefgrind. {report.verdict}"),
        tag("style", Markup(style)),
    ]
    cards = [
        _card(report, finding, is_open=number < _MOST_OPEN and not finding.accepted)
        for number, finding in enumerate(report.ordered)
    ]
    absent = [
        [_badge(report.absent_state), entry.message, " ", tag("code", entry.fingerprint)] for entry in report.absent
    ]
    body = [
        tag(
            "header",
            tag("h1", tag("small", "undefgrind"), tag("span", report.verdict, class_=report.status.name.lower())),
            tag("input", id="filter", type="search", placeholder="Filter", aria_label="Filter") if cards else None,
            tag("p", report.coverage, " ", tag("span", id="shown", role="status")),
        ),
        _list("problems", "Problems with the input", first_few(list(map(str, report.problems)), _MOST_ITEMS)),
        tag("main", cards),
        _list("absent", "In the baseline, but not in these reports", absent),
        _list("suppressions", "Unused suppressions", report.unused_suppression_names),
        tag("script", Markup(script)),
    ]
    return f"<!DOCTYPE html>\n{tag('html', tag('head', head), tag('body', body), lang='en')}\n"


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _badge(state: str) -> Markup:
    return tag("b", state, class_=f"badge {state.replace(' ', '-')}")


def _list(name: str, title: str, items: list[str] | list[list[str]]) -> Content:
    return tag("section", tag("h2", title), tag("ul", (tag("li", item) for item in items)), id=name) if items else None


def _card(report: Report, finding: Finding, is_open: bool) -> Markup:
    origin = finding.origin
    drawing = draw_tensor(origin) or draw_struct(origin) or draw_block(origin)
    link = tag("a", tag("code", finding.fingerprint), href=f"#{finding.fingerprint}")
    pairs = [(tag("dt", title), tag("dd", [tag("div", item) for item in items])) for title, items in facts(finding, 10)]
    texts = {"Full text": full_text(report, finding), "Suppression": finding.record.get("suppression")}
    return tag(
        "details",
        tag("summary", _badge(finding.state), tag("h2", finding.message)),
        tag("p", f"{finding.headline} · {finding.tally} · ", link, class_="about"),
        tag(
            "div",
            tag("ol", (_step(report, finding, step) for step in report.story_of(finding))),
            drawing,
            class_="story",
        ),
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
