"""Finds the command that starts the tool."""

import json
import os
import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest

# Where this package comes from, and the launcher that belongs to it.
_RELATIVES = {
    "vgtool/python": "../../scripts/run",
    "share/undefgrind/python": "../../../bin/undefgrind",
    "share/undefgrind/python.tar.gz": "../../../bin/undefgrind",
}


def find_launcher(named: str | None) -> str:
    """Raises pytest.UsageError if there is none."""
    for candidate in [named] if named else _candidates():
        if found := shutil.which(candidate):
            return os.path.abspath(found)
    raise pytest.UsageError(
        f"--undefgrind: cannot find the program {named or 'undefgrind'}. Install the tool and put it on PATH,"
        " or name a checkout's scripts/run with --undefgrind-launcher=PROGRAM."
    )


def _candidates() -> Iterator[str]:
    yield from _beside(Path(__file__).resolve().parents[2])
    yield "undefgrind"
    for distribution in metadata.distributions(name="undefgrind"):
        source = urlparse(json.loads(distribution.read_text("direct_url.json") or "{}").get("url", ""))  # from pip
        if source.scheme == "file":
            yield from _beside(Path(unquote(source.path)))


def _beside(source: Path) -> list[str]:
    return [os.path.normpath(source / launcher) for pattern, launcher in _RELATIVES.items() if source.match(pattern)]
