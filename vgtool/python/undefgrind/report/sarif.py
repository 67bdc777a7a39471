"""SARIF 2.1.0, for code scanning services and editors.

Fixed findings are not among the results. A service finds out for itself that one has gone, and one that ignores
baselineState would show it as open.
"""

import json
import os
from typing import Any
from urllib.parse import quote

from .model import KINDS, Finding, Report, Step
from .records import Frame
from .sources import frames_of

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "SRCROOT"
_HELP = "Follow the code flow back to where the memory came from, and write it on every path before it is read."
_FREE_HELP = "Free each block once, by the pointer that the allocator returned."

Json = dict[str, Any]


def render(report: Report) -> str:
    kinds = list(dict.fromkeys([*KINDS, *(finding.kind for finding in report.ordered)]))
    driver: Json = {"name": "undefgrind", "rules": list(map(_rule, kinds))}
    if report.versions:
        driver["version"] = ", ".join(sorted(report.versions))
    notifications = [
        {"level": "error" if report.is_fatal(problem) else "warning", "message": _message(str(problem))}
        for problem in report.problems
    ]
    run: Json = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": report.is_complete, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {_ROOT: {"uri": _uri(os.path.join(report.sources.root, ""))}},
        "results": [_result(report, finding) | {"ruleIndex": kinds.index(finding.kind)} for finding in report.ordered],
    }
    if report.has_baseline and report.is_complete:
        run["properties"] = {"fixed": [entry.fingerprint for entry in report.absent]}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(kind: str) -> Json:
    description = _message(KINDS.get(kind, kind))
    is_free = kind == "InvalidFree"
    return {
        "id": kind,
        "shortDescription": description,
        "fullDescription": description,
        "help": _message(_FREE_HELP if is_free else _HELP),
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": ["correctness", f"external/cwe/cwe-{763 if is_free else 908}"]},
    }


def _result(report: Report, finding: Finding) -> Json:
    def location(frame: Frame) -> Json:
        return _location(report, frame, finding.directory)

    def stack(step: Step) -> Json:
        frames = [{"location": location(frame)} for frame in frames_of(step.stacks)]
        return {"message": _message(step.title), "frames": frames}

    steps = report.story_of(finding)
    path = [location(report.frame_of(finding, step)) | {"message": _message(step.title)} for step in steps]
    stacks = list(map(stack, finding.steps))
    result: Json = {
        "ruleId": finding.kind,
        "level": "warning" if finding.accepted else "error",
        "message": _message(f"{finding.message.removesuffix('.')}. {finding.headline}."),
        "locations": path[-1:],
        "relatedLocations": [place | {"id": number} for number, place in enumerate(path[:-1], 1)],
        "codeFlows": [{"threadFlows": [{"locations": [{"location": place} for place in path]}]}],
        "stacks": [stack for at, stack in enumerate(stacks) if stack not in stacks[:at]],  # they must be distinct
        "partialFingerprints": {"undefgrind/v1": finding.fingerprint},
        "occurrenceCount": finding.uses,
        "properties": {"processes": finding.processes, "tests": sorted(finding.tests)},
    }
    if report.has_baseline:
        result["baselineState"] = "unchanged" if finding.accepted else "new"
    return result


def _location(report: Report, frame: Frame, directory: str) -> Json:
    location: Json = {}
    source = report.sources.path_of(frame, directory)
    if path := source or frame.get("object"):
        artifact = {"uri": _uri(path)}
        if report.sources.project_path(frame, directory):
            artifact["uriBaseId"] = _ROOT
        location["physicalLocation"] = {"artifactLocation": artifact}
        if source and frame.get("line", 0) > 0:
            location["physicalLocation"]["region"] = {"startLine": frame["line"]}
    if "function" in frame:
        location["logicalLocations"] = [{"fullyQualifiedName": frame["function"], "kind": "function"}]
    return location


def _uri(path: str) -> str:
    return ("file://" if os.path.isabs(path) else "") + quote(path, errors="replace")


def _message(text: str) -> Json:
    """SARIF takes {0} for a placeholder, and [text](target) for a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}
