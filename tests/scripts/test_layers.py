"""The lint's check of the layers."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from harness import ROOT, build_folder, output_of, run_command

CHECK = [sys.executable, ROOT / "scripts/lib/layers.py"]


def test_the_source_keeps_to_its_layers():
    run_command(*CHECK)


def test_no_layer_calls_a_higher_one_behind_its_headers():
    """A header of a low layer could declare what a high one defines."""
    order = re.findall(r"^\| `tool/(\w+)`", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    tool = ROOT / "vgtool/tool"
    compiled = build_folder() / "vgtool/tool"
    sources = [source.relative_to(tool) for source in tool.glob("*/**/*.c")]
    objects = [compiled / source.with_name(f"tool-{source.stem}.o") for source in sources]
    defined, used = {}, []
    for file, symbol, kind in re.findall(r"(?m)^(.*): (\S+) (\w)", output_of("nm", "-gAP", *objects)):
        path = Path(file).relative_to(compiled)
        if kind == "U":
            used.append((path, symbol))
        else:
            defined[symbol] = order.index(path.parts[0])
    assert "report_value_use" in defined
    assert not [(path, name) for path, name in used if defined.get(name, len(order)) < order.index(path.parts[0])]


@pytest.mark.parametrize(
    ("file", "line", "complaint"),
    [
        ("tool/shadow/shadow.c", '#include "origin/flow.h"', "includes origin/flow.h"),
        ("tool/shadow/shadow.c", '#include "../origin/flow.h"', "includes ../origin/flow.h"),
        ("describe/base/support.c", '#include "types/type.h"', "includes types/type.h"),
        ("tool/events/heap.c", '#include "arch/amd64/fused.h"', "belongs to one processor"),
        ("tool/events/heap.c", "int offset = ARCH_OFFSET(RDI);", "belongs in a processor's own folder"),
        ("tool/events/heap.c", "typedef struct { int x; } Origin;", "defines the type Origin"),
        ("tool/extras/new.c", "", "not a layer"),
    ],
)
def test_a_breach_fails(tmp_path, file, line, complaint):
    for folder in ["docs", "vgtool/tool", "vgtool/describe"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    path = tmp_path / "vgtool" / file
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as source:
        print(line, file=source)
    assert complaint in run_command(*CHECK, tmp_path, status=1).stderr
