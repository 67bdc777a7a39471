"""JUnit XML. A new finding fails, a known one is skipped and a fixed one passes. One more case stands for the input."""

from xml.etree import ElementTree

from .model import Report
from .terminal import brief, full_text
from .text import first_few, printable

_MOST_PROBLEMS = 1000


def render(report: Report) -> str:
    root = ElementTree.Element("testsuites", name="undefgrind")
    suite = ElementTree.SubElement(root, "testsuite", name="undefgrind")

    def add(parent: ElementTree.Element, tag: str, text: str = "", **attributes: str) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag, {key: printable(value) for key, value in attributes.items()})
        element.text = printable(text)
        return element

    def add_case(name: str, classname: str = "undefgrind.findings") -> ElementTree.Element:
        return add(suite, "testcase", classname=classname, name=name, time="0")

    case = add_case("the reports are complete", "undefgrind.input")
    problems = first_few(list(map(str, report.problems)), _MOST_PROBLEMS)
    if not report.is_complete:
        add(case, "error", "\n".join(problems), message=problems[0], type="Incomplete")
    add(case, "system-out", "\n".join([report.coverage, *(problems if report.is_complete else [])]))

    # Servers follow a case by its name, so a finding keeps that of its entry in the baseline.
    for finding in report.ordered:
        case = add_case(f"{(finding.accepted or finding).message} [{finding.fingerprint}]")
        details = "\n".join([*brief(report, finding, 20), "", full_text(report, finding)])
        if finding.accepted:
            add(case, "skipped", message=f"known: {finding.accepted.note or 'in the baseline'}")
            add(case, "system-out", details)
        else:
            add(case, "failure", details, message=finding.message, type=finding.kind)
    for entry in report.absent:
        case = add_case(f"{entry.message} [{entry.fingerprint}]")
        if not report.is_complete:
            add(case, "skipped", message="not seen, but the reports are incomplete")

    for name, path in {"tests": "*", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}.items():
        for element in root, suite:
            element.set(name, str(len(suite.findall(path))))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
