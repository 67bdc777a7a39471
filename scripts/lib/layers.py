"""Checks the C source against the layers that docs/architecture.md lists.

- A file includes only its own layer and lower ones.
- Only a processor's own folders include its headers, or name it and its registers.
- No two types have the same name.

    python3 scripts/lib/layers.py [CHECKOUT]
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

DOCUMENT = "docs/architecture.md"
LAYER_ROW = re.compile(r"^\| `(tool|describe)/(\w+)` \|", re.MULTILINE)
INCLUDE = re.compile(r'^\s*#\s*include "([^"]*/[^"]*)"', re.MULTILINE)
TYPE_NAME = re.compile(r"^(?:\}|typedef [^(\n]*?) (?:__attribute__\S* )?([A-Z]\w+);", re.MULTILINE)
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
PROCESSOR_WORD = re.compile(r"(?i:amd64|x86)|ARCH_OFFSET|mmintrin|\bR[ABCD]X\b|\bR[SD]I\b")

# The tool and the describer are separate programs. These headers are all that they share.
SHARED_HEADERS = {"naming/protocol.h", "naming/library.h"}


def read_layers(root: Path) -> dict[str, list[str]]:
    """For each program, its layers from the lowest up. The document lists them from the top down."""
    layers = defaultdict(list)
    for program, layer in reversed(LAYER_ROW.findall((root / DOCUMENT).read_text())):
        layers[program].append(layer)
    return layers


def check_includes(path: Path, code: str, layers: list[str], ports: set[str]) -> Iterator[str]:
    """`path` starts at the program's folder. A file that lies directly in it, such as main.c, is above all layers."""
    layer = path.parts[1] if len(path.parts) > 2 else None
    if layer is not None and layer not in layers:
        yield f"its folder is not a layer in {DOCUMENT}"
        return
    allowed = layers[: layers.index(layer) + 1] if layer else layers
    for header in INCLUDE.findall(code):
        parts = header.split("/")
        if parts[0] not in allowed and not (path.parts[0] == "describe" and header in SHARED_HEADERS):
            yield f"includes {header}, which is not in its own layer or a lower one"
        if ports.intersection(parts) - set(path.parts):
            yield f"includes {header}, which belongs to one processor"


def find_problems(root: Path) -> Iterator[str]:
    layers = read_layers(root)
    sources = root / "vgtool"
    ports = {folder.name for folder in sources.glob("*/arch/*") if folder.is_dir()}
    defined_in: dict[str, Path] = {}
    for program in ["tool", "describe", "preload"]:
        for file in sorted((sources / program).rglob("*.[ch]")):
            path = file.relative_to(sources)
            code = COMMENT.sub("", file.read_text())
            port = ports.intersection(path.parts)
            problems = list(check_includes(path, code, layers[program], ports)) if program in layers else []
            if not port and (word := PROCESSOR_WORD.search(code)):
                problems.append(f"has {word[0]}, which belongs in a processor's own folder")
            for name in TYPE_NAME.findall(code):
                first = defined_in.setdefault(name, path)
                if first != path and not (port and ports.intersection(first.parts) - port):
                    problems.append(f"defines the type {name}, and so does vgtool/{first}")
            yield from (f"vgtool/{path}: {problem}" for problem in problems)


if __name__ == "__main__":
    found = list(find_problems(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2]))
    sys.exit("\n".join(found) or None)
