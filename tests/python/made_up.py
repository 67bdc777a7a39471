"""Makes up report files, for the cases that a real run does not give on demand, and runs undefgrind-report."""

import json

from harness import ROOT, run_command

REPORT = ROOT / "scripts/report"
A, B, C = "a1" * 8, "b2" * 8, "c3" * 8


def frame(function, file, line, directory="/project/src"):
    return {"function": function, "file": file, "directory": directory, "line": line, "object": "/project/runner"}


def finding(fingerprint=A, origin=(), **keys):
    library = {"function": "printf", "file": "printf.c", "directory": "./stdio-common", "line": 33, "object": "libc.so"}
    return {
        "record": "finding",
        "kind": "UninitCondition",
        "fingerprint": fingerprint,
        "message": f"Stats::{fingerprint[:2]} was read before it was initialised",
        "use": {"stack": [library, frame("print_summary", "runner.cpp", 40), frame("main", "main.cpp", 9)]},
        "history": [
            {"event": "read", "stack": [frame("step", "runner.cpp", 26)]},
            {"event": "copy", "stack": [frame("save", "runner.cpp", 31)]},
        ],
        "origin": {"kind": "heap", "stack": [frame("main", "main.cpp", 5)], **dict(origin)},
        "notes": [
            {"text": "It was allocated", "at": "/origin"},
            {"text": "First read", "at": "/history/0"},
            {"text": "Copied", "at": "/history/1"},
        ],
        **keys,
    }


def process(*records, pid=100, ppid=1, command=("./runner",), **summary):
    """The records of a whole process. Each finding is used three times."""
    fingerprints = [record["fingerprint"] for record in records if record["record"] == "finding"]
    run = {"record": "run", "format": 1, "version": "0.1.0", "command": command, "directory": "/project", "ppid": ppid}
    end = {"record": "summary", "findings": len(fingerprints), "uses": dict.fromkeys(fingerprints, 3), **summary}
    return [record | {"pid": pid} for record in [run, *records, end]]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(lines(records))
    return path


def report(*arguments, status, **keywords):
    run = run_command(REPORT, "--source-root=/project", *arguments, status=status, **keywords)
    assert "Traceback" not in run.stderr
    return run
