"""SARIF 2.1.0, for code scanning services and editors.

Fixed findings are not among the results. A service notices by itself that a result has gone, and a service that ignores
baselineState would show a fixed one as still open.

GitHub's code scanning refuses a whole file if one location has no file, or if the file is past its limits. So every
location that it reads gets a file and a line, and results that do not fit are left out, with a notification.
"""

import json
import os
import zlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from .model import KINDS, Finding, Report
from .notes import Step
from .records import Frame, Stacks
from .sources import frames_of
from .text import count_of

# GitHub takes 25,000 results, and 10 MB after gzip. The margin is for the line hashes that its upload action adds.
_MOST_RESULTS = 25_000
_MOST_COMPRESSED_BYTES = 8_000_000
# Whole stacks are most of a result's size, and only editors show them. Later results have just their code flow.
_MOST_CHARACTERS_WITH_STACKS = 20_000_000
_MOST_PROBLEMS = 1000

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_ROOT = "SRCROOT"
_HELP = "Follow the code flow back to where the memory came from, and write it on every path before it is read."
_FREE_HELP = "Free each block once, by the pointer that the allocator returned."
_BOUNDS_HELP = "Compare the index with the size that was allocated, and use no pointer after its block is freed."
_LEAK_HELP = "Free the block on every path, before the last pointer to it is overwritten or goes out of scope."
# With the number in the Common Weakness Enumeration.
_ADVICE = {
    "InvalidFree": (_FREE_HELP, 763),
    "InvalidRead": (_BOUNDS_HELP, 125),
    "InvalidWrite": (_BOUNDS_HELP, 787),
    "MismatchedFree": ("Release with free what malloc gave, with delete for new, and with delete[] for new[].", 762),
    "Overlap": ("Use memmove where the two ranges may overlap.", 475),
    "Leak": (_LEAK_HELP, 401),
}

Json = dict[str, Any]


def render(report: Report) -> Iterator[str]:
    ordered = report.ordered
    kinds = list(dict.fromkeys([*KINDS, *(finding.kind for finding in ordered)]))
    compressor = zlib.compressobj()
    compressed_bytes = len(zlib.compress(json.dumps(_run(report, kinds, ordered)).encode()))
    characters = written = 0
    yield f'{{"$schema": "{_SCHEMA}", "version": "2.1.0", "runs": [{{"results": ['
    for finding in ordered[:_MOST_RESULTS]:
        result = _result(report, finding, with_stacks=characters < _MOST_CHARACTERS_WITH_STACKS)
        text = json.dumps(result | {"ruleIndex": kinds.index(finding.kind)})
        characters += len(text)
        compressed_bytes += len(compressor.compress(text.encode()))
        if compressed_bytes > _MOST_COMPRESSED_BYTES:
            break
        yield f",\n{text}" if written else text
        written += 1
    # The run's other keys follow the results, since only now is it known what was left out.
    yield f"], {json.dumps(_run(report, kinds, ordered[written:])).removeprefix('{')}]}}\n"


def _run(report: Report, kinds: list[str], left_out: list[Finding]) -> Json:
    """All of the run but its results."""
    driver: Json = {"name": "undefgrind", "rules": list(map(_rule, kinds))}
    if report.versions:
        driver["version"] = ", ".join(sorted(report.versions))
    notices = [("error" if report.is_fatal(p) else "warning", str(p)) for p in report.problems[:_MOST_PROBLEMS]]
    if more := len(report.problems) - len(notices):
        notices.append(("warning", f"and {count_of(more, 'more problem')} with the input"))
    if left_out:
        new = sum(not finding.accepted for finding in left_out)
        counts = f"{new:,} new and {len(left_out) - new:,} known findings"
        notices.append(("warning", f"{counts} are left out, to stay within the limits of code scanning"))
    notifications = [{"level": level, "message": _message(text)} for level, text in notices]
    run: Json = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": report.is_complete, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {_ROOT: {"uri": _uri(os.path.join(report.sources.root, ""))}},
    }
    if report.has_baseline and report.is_complete:
        run["properties"] = {"fixed": [entry.fingerprint for entry in report.absent]}
    return run


def _rule(kind: str) -> Json:
    description = _message(KINDS.get(kind, kind))
    advice, cwe = _ADVICE.get(kind.partition("_")[0], (_HELP, 908))
    return {
        "id": kind,
        "shortDescription": description,
        "fullDescription": description,
        "help": _message(advice),
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": ["correctness", f"external/cwe/cwe-{cwe}"]},
    }


def _partial_fingerprints(finding: Finding) -> Json:
    """A reader compares the latest version that two results share, so results from before an upgrade still match."""
    fingerprints = finding.fingerprints
    previous = {"undefgrind/v1": min(fingerprints.previous)} if fingerprints.previous else {}
    return previous | {f"undefgrind/v{fingerprints.version}": fingerprints.current}


def _result(report: Report, finding: Finding, with_stacks: bool) -> Json:
    def stack(step: Step) -> Json:
        frames = [{"location": _location(report, frame, finding.directory)} for frame in frames_of(step.stacks)]
        return {"message": _message(step.title), "frames": frames}

    steps = finding.steps
    path = [_step_location(report, finding, step) for step in steps]
    related = path[:-1] + [_step_location(report, finding, step) for step in finding.fixes]
    result: Json = {
        "ruleId": finding.kind,
        "level": "warning" if finding.accepted else "error",
        "message": _message(f"{finding.message.removesuffix('.')}. {finding.headline}."),
        "locations": path[-1:],
        "relatedLocations": [place | {"id": number} for number, place in enumerate(related, 1)],
        "codeFlows": [{"threadFlows": [{"locations": [{"location": place} for place in path]}]}],
        "partialFingerprints": _partial_fingerprints(finding),
        "occurrenceCount": finding.uses,
        "properties": {"processes": finding.processes, "tests": sorted(finding.tests)},
    }
    if with_stacks:
        stacks = list(map(stack, steps))
        result["stacks"] = [stack for at, stack in enumerate(stacks) if stack not in stacks[:at]]  # SARIF forbids twins
    if report.has_baseline:
        result["baselineState"] = "unchanged" if finding.accepted else "new"
    return result


def _step_location(report: Report, finding: Finding, step: Step) -> Json:
    """Always has a file and a line.

    Generated code is in no file, so its nearest caller that is in one stands for it, or failing that the program.
    Where there is no debug information, the place is line 1 of the program or library.
    """

    def in_files(frames: list[Frame]) -> list[Frame]:
        return [frame for frame in frames if frame.get("file") or frame.get("object")]

    native, python = step.stacks.get("stack", []), step.stacks.get("python_stack", [])
    stacks = Stacks(stack=in_files(native), python_stack=in_files(python))
    frame = report.sources.main_frame(stacks, finding.directory)
    if not frame:
        program = os.path.join(finding.directory if "/" in finding.program else "", finding.program or "unknown")
        frame = (native or [Frame()])[0] | Frame(object=os.path.normpath(program))
    location = _location(report, frame, finding.directory)
    location["physicalLocation"].setdefault("region", {"startLine": 1})
    return location | {"message": _message(step.title)}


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
