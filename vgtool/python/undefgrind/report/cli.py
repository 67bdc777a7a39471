"""The command line of undefgrind-report."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from . import junit, markdown, page, sarif, terminal
from .baseline import Baseline, BaselineError, select
from .merge import find_files, merge
from .model import ProblemKind, Report, Status
from .progress import with_progress
from .sources import Sources
from .store import StoreError
from .text import count_of, printable

WRITERS: dict[str, tuple[Callable[[Report], Iterable[str]], str]] = {
    "html": (page.render, "one self-contained page, with struct layouts and tensor maps"),
    "sarif": (sarif.render, "SARIF 2.1.0, for code scanning"),
    "junit": (junit.render, "JUnit XML, with a test case for each finding"),
    "markdown": (markdown.render, "Markdown, for a job's summary"),
}

_DESCRIPTION = """\
Merges the reports that `undefgrind --report-file=PATH` writes, and says what is new.

  mkdir reports
  undefgrind --report-file="$PWD/reports/%p.jsonl" ./program
  undefgrind-report reports --html report.html
  undefgrind-report reports --baseline baseline.json --update-baseline   # accept these findings
  undefgrind-report reports --baseline baseline.json                     # fail only on others
"""
_EPILOG = """\
exit status:
  0  no new findings
  1  new findings
  2  incomplete: a report is missing, empty, truncated or malformed, the tool
     recorded a fault or had no names, or this command could not do what was asked
"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="undefgrind-report",
        usage="%(prog)s [OPTION...] PATH...",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a report, or a folder with at least one *.jsonl file below it")
    add("-v", "--verbose", action="store_true", help="print whole stacks and whole lists, for known findings too")
    add("--source-root", default=".", metavar="FOLDER", help="where the sources were when built (default: here)")
    add("--allow-truncated", action="store_true", help="list the processes that were killed, but pass")
    add = parser.add_argument_group("baseline").add_argument
    add("--baseline", metavar="FILE", help="the findings in this file are known, and do not fail")
    add("--accept", action="append", default=[], metavar="FINGERPRINT", help="add one finding to it; repeatable")
    add(
        "--update-baseline",
        action="store_true",
        help="add every finding to it, drop the fixed ones, and renew old fingerprints",
    )
    add = parser.add_argument_group("output, where the FILE - is standard output").add_argument
    for name, (_, description) in WRITERS.items():
        add(f"--{name}", metavar="FILE", help=description)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if options.baseline is None and (options.accept or options.update_baseline):
        parser.error("--accept and --update-baseline need --baseline FILE")
    if options.accept and options.update_baseline:
        parser.error("--update-baseline accepts every finding, and --accept only some: choose one")
    try:
        return _run(options)
    except (BaselineError, StoreError, _UsageError) as error:
        _say(str(error))
    except OSError as error:
        _say(f"{error.filename or 'cannot write'}: {error.strerror}")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return Status.INCOMPLETE


class _UsageError(Exception):
    pass


def _run(options: argparse.Namespace) -> Status:
    outputs = {name: path for name in WRITERS if (path := getattr(options, name)) is not None}
    changes_baseline = bool(options.accept or options.update_baseline)
    baseline = None if options.baseline is None else Baseline(options.baseline, may_be_missing=changes_baseline)
    report = Report(Sources(os.path.abspath(options.source_root)), allow_truncated=options.allow_truncated)
    files = find_files(options.paths, report)
    _check_outputs(outputs, [*files, *([baseline.path] if baseline else [])])

    merge(with_progress(files), report)
    if baseline:
        baseline.apply(report)
        if changes_baseline:
            _change(baseline, report, options)

    stream = sys.stderr if "-" in outputs.values() else sys.stdout
    colour = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    for part in terminal.render(report, colour, options.verbose):
        stream.buffer.write(part.encode(stream.encoding, "backslashreplace"))
    stream.flush()
    for name, path in outputs.items():
        _write(path, WRITERS[name][0](report))
    return report.status


def _check_outputs(outputs: dict[str, str], inputs: list[str]) -> None:
    """`--html reports/*.jsonl` would otherwise write over the first report."""
    taken = set(map(os.path.realpath, inputs)) if outputs else set()
    for name, path in outputs.items():
        if not path or path.endswith(".jsonl") or os.path.realpath(path) in taken:
            raise _UsageError(f"--{name} needs a file of its own to write to, not {path!r}")
        taken.add(os.path.realpath(path))


def _change(baseline: Baseline, report: Report, options: argparse.Namespace) -> None:
    if not report.processes:
        _say(f"{baseline.path} is left as it was, since no report could be read")
        return
    if any(problem.kind is ProblemKind.UNNAMED for problem in report.problems):
        _say(f"{baseline.path} is left as it was, since fingerprints that were made without names would not last")
        return
    chosen = report.new if options.update_baseline else [select(report, prefix) for prefix in options.accept]
    added, fixed, rewritten = baseline.accept(chosen), 0, 0
    # From incomplete input nothing is dropped or rewritten: an entry may also stand for a finding in a lost report.
    if options.update_baseline and report.is_complete:
        fixed, rewritten = len(report.absent), baseline.renew(report.findings.values())
    absent = report.absent
    baseline.apply(report)
    report.absent = absent  # the summary still lists what was dropped
    baseline.save()
    also = f", gave {rewritten} their present fingerprints" if rewritten else ""
    _say(f"{baseline.path}: accepted {count_of(added, 'finding')}, dropped {fixed} fixed{also}")


def _write(path: str, parts: Iterable[str]) -> None:
    data = (part.encode(errors="backslashreplace") for part in parts)
    try:
        if path == "-":
            sys.stdout.buffer.writelines(data)
            sys.stdout.flush()
        else:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            with open(path, "wb") as file:
                file.writelines(data)
    except OSError as error:
        raise _UsageError(f"cannot write {path}: {error.strerror}") from None


def _say(message: str) -> None:
    print(f"undefgrind-report: {printable(message)}", file=sys.stderr)
