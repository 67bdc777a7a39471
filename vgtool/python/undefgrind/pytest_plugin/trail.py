"""Follows the report file that a pytest process shares with its children, and reads the baseline."""

import json
from collections.abc import Iterator
from typing import Any

import pytest

# Holds the file's path in a process that launch.py has put under the tool.
REPORT_VARIABLE = "UNDEFGRIND_PYTEST_REPORT"


class Trail:
    def __init__(self, path: str) -> None:
        self.path = path
        self.offset = 0
        self.texts: dict[str, str] = {}  # by fingerprint

    def new_hits(self) -> Iterator[dict[str, Any]]:
        """The findings and repeats that have been written since the last call, each with its `text`."""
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
                if record["record"] in ("finding", "repeat"):
                    fingerprint = record["fingerprint"]
                    self.texts[fingerprint] = record.get("text") or self.texts.get(fingerprint, fingerprint)
                    yield record | {"text": self.texts[fingerprint]}


def known_fingerprints(config: pytest.Config) -> set[str]:
    """Those of --undefgrind-baseline. Raises pytest.UsageError."""
    if (path := config.getoption("undefgrind_baseline")) is None:
        return set()
    from ..report.baseline import Baseline, BaselineError

    try:
        return set(Baseline(str(config.invocation_params.dir / path), may_be_missing=False).entries)
    except (BaselineError, OSError) as error:
        raise pytest.UsageError(f"--undefgrind-baseline: {error}") from None
