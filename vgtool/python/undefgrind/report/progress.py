"""A progress bar, shown only on a terminal."""

import os
import sys
import time
from collections.abc import Iterator, Sequence

_SECONDS_PER_FRAME = 0.1
_MOST_CELLS = 40


def with_progress(files: Sequence[str]) -> Iterator[str]:
    """Yields the files. The bar is erased at the end."""
    if not sys.stderr.isatty():
        yield from files
        return
    columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
    next_frame = 0.0
    line = ""
    try:
        for done, file in enumerate(files):
            if time.monotonic() >= next_frame:
                next_frame = time.monotonic() + _SECONDS_PER_FRAME
                bar = "#" * (_MOST_CELLS * done // len(files))
                line = f"Reading {done:,} of {len(files):,} files [{bar:{_MOST_CELLS}}]"[: columns - 1]
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield file
    finally:
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
