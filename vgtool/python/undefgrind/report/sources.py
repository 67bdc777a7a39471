"""Relates the frames of a report to the user's source tree."""

import linecache
import os
import re
from dataclasses import dataclass
from functools import cache

from .records import Frame, Stacks
from .text import printable

# Whether a package manager put a file there, even under the root, as in a virtual environment. That takes in more than
# the tool's own idea of the system's code, and it goes by paths alone, which the reports of every version have.
_INSTALLED_SOURCE = re.compile(r"^/usr/(local/)?(include|lib)|/(site|dist)-packages/|/lib/python3|/include/c\+\+/|^<")
_INSTALLED_OBJECT = re.compile(r"^(/usr)?/lib|(^|/)vgpreload_")


def frames_of(stacks: Stacks) -> list[Frame]:
    return stacks.get("python_stack", []) + stacks.get("stack", [])


@dataclass(frozen=True)
class Sources:
    """`directory`, in these methods, is the working directory of the process that the frame comes from."""

    root: str  # absolute

    def path_of(self, frame: Frame, directory: str) -> str:
        """Relative to the root for the project's files, and else as recorded. Empty if the frame has no file."""
        return self.project_path(frame, directory) or _recorded_path(frame)

    def project_path(self, frame: Frame, directory: str) -> str | None:
        path = _recorded_path(frame)
        return _below(self.root, path, directory) if path and "/vgpreload_" not in frame.get("object", "") else None

    def main_frame(self, stacks: Stacks, directory: str) -> Frame:
        """The innermost frame in the project, or failing that the innermost that is not installed code."""

        def distance(frame: Frame) -> tuple[bool, bool]:
            source, program = _recorded_path(frame), frame.get("object", "")
            return bool(_INSTALLED_SOURCE.search(source) or _INSTALLED_OBJECT.search(program)), "file" not in frame

        # A native frame of the project's is nearer to the bug than the Python line that called it. Outside the project,
        # the Python line says more than a framework's native frames do.
        innermost_first = stacks.get("stack", []) + stacks.get("python_stack", [])
        own = (frame for frame in innermost_first if self.project_path(frame, directory))
        return next(own, None) or min(frames_of(stacks), key=distance, default=Frame())

    def location(self, frame: Frame, directory: str) -> str:
        """Such as src/runner.cpp:40, or the program's name where there is no debug information."""
        path = self.path_of(frame, directory)
        if path and "line" in frame:
            return f"{path}:{frame['line']}"
        return path or os.path.basename(frame.get("object", "")) or frame.get("address", "an unknown place")

    def describe(self, frame: Frame, directory: str) -> str:
        location = self.location(frame, directory)
        return f"{location} in {frame['function']}" if "function" in frame else location

    def line_text(self, frame: Frame, directory: str) -> str:
        """The frame's line of source. Reads nothing outside the root, since the result may be published."""
        relative = self.project_path(frame, directory)
        path = os.path.join(self.root, relative or "")
        if not os.path.isfile(path) or not os.path.realpath(path).startswith(os.path.realpath(self.root) + os.sep):
            return ""
        return linecache.getline(path, frame.get("line", 0)).strip()


def _recorded_path(frame: Frame) -> str:
    return _joined(frame.get("directory", ""), frame.get("file", ""))


@cache
def _joined(directory: str, file: str) -> str:
    return printable(os.path.normpath(os.path.join(directory, file))) if file else ""


@cache
def _below(root: str, path: str, directory: str) -> str | None:
    if _INSTALLED_SOURCE.search(path):
        return None
    if not os.path.isabs(path):
        # A relative path may be the project's (from Python or -ffile-prefix-map) or the C library's. It counts as the
        # project's only if such a file exists.
        candidates = (os.path.normpath(os.path.join(base, path)) for base in (directory, root) if base)
        if not (path := next(filter(os.path.isfile, candidates), "")):
            return None
    # A compiler records $PWD, which may lead through links.
    for resolve in os.path.realpath, os.path.normpath:
        prefix = os.path.join(resolve(root), "")
        if resolve(path).startswith(prefix):
            return resolve(path).removeprefix(prefix)
    return None
