"""Follows the report file that a pytest process shares with its children, and reads the baseline."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pytest

from ..report.baseline import Baseline, BaselineError
from ..report.fingerprints import Fingerprints

# Holds the file's path in a process that launch.py has put under the tool.
REPORT_VARIABLE = "UNDEFGRIND_PYTEST_REPORT"


class Trail:
    def __init__(self, path: str) -> None:
        self.path = path
        self.offset = 0
        self.texts: dict[str, str] = {}  # by fingerprint

    def new_hits(self) -> Iterator[dict[str, Any]]:
        """The findings, repeats and sites that have been written since the last call, each with its `text`."""
        with open(self.path, "rb") as file:
            file.seek(self.offset)
            for line in file:
                if not line.endswith(b"\n"):
                    return
                self.offset += len(line)
                try:
                    record = json.loads(line)
                except ValueError:
                    continue  # cut short by a kill; the merge at the end flags it
                if record["record"] in ("finding", "repeat", "site"):
                    fingerprint = record["fingerprint"]
                    self.texts[fingerprint] = record.get("text") or self.texts.get(fingerprint, fingerprint)
                    yield record | {"text": self.texts[fingerprint]}


def fingerprints_in(hits: Iterable[Any]) -> list[Fingerprints]:
    """Those of each finding, with all of its allocation sites among these hits."""
    found: dict[str, Fingerprints] = {}
    for hit in hits:
        found.setdefault(hit["fingerprint"], Fingerprints.of(hit)).add(hit)
    return list(found.values())


def read_baseline(config: pytest.Config) -> Baseline | None:
    """That of --undefgrind-baseline. Raises pytest.UsageError."""
    if (path := config.getoption("undefgrind_baseline")) is None:
        return None
    try:
        return Baseline(str(config.invocation_params.dir / path), may_be_missing=False)
    except (BaselineError, OSError) as error:
        raise pytest.UsageError(f"--undefgrind-baseline: {error}") from None


def baseline_test(config: pytest.Config) -> Callable[[Fingerprints], bool]:
    """Tells whether that baseline knows a finding."""
    baseline = read_baseline(config)
    return baseline.knows if baseline else lambda _: False
