"""Compares findings with the expectations in the programs of naming/.

Each `USE(...)` there is followed by a comment such as `// variable=c path=[2].port index=2`, whose keys are those of a
finding's origin. A dot leads into an object, as in `host.size`. An empty value means that the key is absent, lists
have commas, | separates alternatives, and `any` accepts all. Unless the comment says otherwise, the name must be
certain, and not padding. The origin must show the nearest ORIGIN line above.
"""

import re
from pathlib import Path

PROGRAMS = Path(__file__).parent


def expectations(source):
    """Yields (the place of the use, the place of the origin or None, the expected keys)."""
    origin = None
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if line.endswith("// ORIGIN"):
            origin = (source.name, number)
        elif match := re.search(r"\bUSE\(.*// (.*)", line):
            keys = dict(item.split("=", 1) for item in match[1].split())
            yield (source.name, number), origin, {"certain": "true", "padding": "false"} | keys


def as_text(value):
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def look_up(origin, key):
    for part in key.split("."):
        origin = origin.get(part, "") if origin else ""
    return origin


def mistakes(run, *sources):
    """One line for each way in which the run differs from what the sources expect."""
    found = []
    expected = [item for source in sources for item in expectations(source)]
    assert expected
    for use, origin, keys in expected:
        findings = run.findings_at({use})
        where = f"{use[0]}:{use[1]}"
        if len(findings) != 1:
            found.append(f"{where}: {len(findings)} findings")
            continue
        actual = {"certain": True, "padding": False} | findings[0].origin
        if origin and origin not in findings[0].origin_lines:
            found.append(f"{where}: the origin lacks line {origin[1]}")
        for key, value in keys.items():
            if value != "any" and as_text(look_up(actual, key)) not in value.split("|"):
                found.append(f"{where}: {key} is {look_up(actual, key)!r}, not {value!r}")
    if not found and len(run.findings) != len(expected):
        found.append(f"{len(run.findings)} findings for {len(expected)} uses")
    return found
