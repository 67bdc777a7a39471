"""JUnit XML. A new finding fails, a known one is skipped and a fixed one passes. One more case stands for the input."""

from collections.abc import Iterator
from xml.etree import ElementTree

from .model import Report
from .terminal import brief, full_text
from .text import first_few, printable

_MOST_PROBLEMS = 1000


def render(report: Report) -> Iterator[str]:
    new = len(report.new)
    counts = {
        "tests": 1 + len(report.findings) + len(report.absent),
        "failures": new,
        "errors": int(not report.is_complete),
        "skipped": len(report.findings) - new + (0 if report.is_complete else len(report.absent)),
    }
    attributes = 'name="undefgrind"' + "".join(f' {name}="{count}"' for name, count in counts.items())
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {attributes}>\n  <testsuite {attributes}>\n'
    for case in _cases(report):
        ElementTree.indent(case, level=2)
        yield f"    {ElementTree.tostring(case, encoding='unicode')}\n"
    yield "  </testsuite>\n</testsuites>\n"


def _cases(report: Report) -> Iterator[ElementTree.Element]:
    case = _case("the reports are complete", "undefgrind.input")
    problems = first_few(list(map(str, report.problems)), _MOST_PROBLEMS)
    if not report.is_complete:
        _add(case, "error", "\n".join(problems), message=problems[0], type="Incomplete")
    _add(case, "system-out", "\n".join([report.coverage, *(problems if report.is_complete else [])]))
    yield case

    # A CI server follows a case by its name. So a known finding keeps the message that the baseline has for it.
    for finding in report.ordered:
        case = _case(f"{(finding.accepted or finding).message} [{finding.fingerprint}]")
        details = "\n".join([*brief(report, finding, 20), "", full_text(report, finding)])
        if finding.accepted:
            _add(case, "skipped", message=f"known: {finding.accepted.note or 'in the baseline'}")
            _add(case, "system-out", details)
        else:
            _add(case, "failure", details, message=finding.message, type=finding.kind)
        yield case

    is_complete = report.is_complete
    for entry in report.absent:
        case = _case(f"{entry.message} [{entry.fingerprint}]")
        if not is_complete:
            _add(case, "skipped", message="not seen, but the reports are incomplete")
        yield case


def _case(name: str, classname: str = "undefgrind.findings") -> ElementTree.Element:
    return ElementTree.Element("testcase", classname=classname, name=printable(name), time="0")


def _add(case: ElementTree.Element, tag: str, text: str = "", **attributes: str) -> None:
    element = ElementTree.SubElement(case, tag, {key: printable(value) for key, value in attributes.items()})
    element.text = printable(text)
