"""Removes one member's initialiser at a time from real projects, and counts how the findings name that member.

The projects are Debian's source packages, and drivers/ has a small program for each. All that is built stays in the
folder that is given, so a second run only repeats the checks.
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

DRIVERS = Path(__file__).parent / "drivers"
LEVELS = ["-O0", "-O2"]
OUTCOMES = ["right", "right, probably", "offset only", "wrong, probably", "wrong, certain"]
REPEATED = "with more findings"
BUGS_WANTED = 12
MOST_MUTANTS = 160


@dataclass
class Project:
    package: str
    driver: Path
    sources: str  # patterns of the files to compile
    mutated: str  # patterns of those among them to take initialisers from
    includes: str
    flags: str = ""
    configured: str = ""  # headers that its own build would make. They are left empty, and the flags stand in.


IN_PART = "-Wl,--unresolved-symbols=ignore-all -no-pie"  # what the driver never calls is left out
BULLET_FILES = (
    "Dbvt* OverlappingPairCache CollisionObject CollisionDispatcher ConvexConvexAlgorithm "
    "[SB]*[ex][SB]*[ex]CollisionAlgorithm ManifoldResult PersistentManifold GjkPairDetector VoronoiSimplexSolver"
)
BULLET_CORE = " ".join(f"src/BulletCollision/*/bt{name}.cpp" for name in BULLET_FILES.split())
JPEG_CORE = "j[cd]huff.c j[cd]phuff.c j[cd]marker.c j[cd]master.c j[cd]mainct.c j[cd]coefct.c jdinput.c jmemmgr.c"
JPEG_REST = (
    "j[cd]api*.c j[cd]color.c j[cd]dctmgr.c j[cd]sample.c jcinit.c jcomapi.c jcparam.c jcprepct.c jdatadst.c "
    "jdatasrc.c jdpostct.c jerror.c j[fi]dctint.c jutils.c jmemnobs.c jsimd_none.c"
)
TESS = "src/libtess/[dgmnrst]*.c src/libtess/priorityq.c"
PROJECTS = [
    # The rest of Bullet comes from Debian's libraries.
    Project("bullet", DRIVERS / "bullet.cpp", BULLET_CORE, BULLET_CORE, "src", "-lBulletCollision -lLinearMath"),
    Project(
        "libjpeg-turbo",
        DRIVERS / "jpeg.c",
        f"{JPEG_CORE} {JPEG_REST}",
        JPEG_CORE,
        ".",
        f"{IN_PART} -DINLINE=inline -DTHREAD_LOCAL= -DSIZEOF_SIZE_T=8 -DFALLTHROUGH= -DJVERSION=0 -DJCOPYRIGHT_SHORT=0 "
        "-DPACKAGE_NAME= -DVERSION= -DBUILD=",
        "jconfigint.h jversion.h",
    ),
    Project("libglu", DRIVERS / "glu.c", TESS, TESS, "include src/include"),
    Project(
        "nghttp2",
        DRIVERS / "nghttp2.c",
        "lib/*.c",
        "lib/nghttp2_[bfhmop]*.c lib/nghttp2_stream.c",
        "lib/includes",
        "-DHAVE_ARPA_INET_H -DNGHTTP2_VERSION=0 -DNGHTTP2_VERSION_NUM=0",
        "lib/includes/nghttp2/nghttp2ver.h",
    ),
]


class Mutant(NamedTuple):
    file: Path
    line: int
    member: str
    text: str  # of the whole file


# `node->next = NULL;` or `m_size = 0;`, with no call or other effect in the value.
ASSIGNMENT = re.compile(
    r"\s*(?:(\w+)(?:->|\.)(?:\w+(?:\.|->))*(\w+)|(m?_\w+)) = (?!.*(?:\w\(|\+\+|--|=))[^;]*;\s*(/[/*].*)?$"
)
# `: m_size(0)` or `m_size(0),` on a line of its own.
LIST_ITEM = re.compile(r"\s*[:,]?\s*(m?_\w+)\((?:[^;()]|\([^()]*\))*\),?\s*$")


def without_list_item(lines: list[str], at: int) -> str:
    before, item, after = "\n".join(lines[:at]), lines[at].strip(), "\n".join(lines[at + 1 :])
    if item.startswith(":"):
        after = re.sub(r"^(\s*),", r"\1:", after) if not item.endswith(",") else f":{after}"
    elif not item.startswith(",") and not item.endswith(","):
        before = before.rstrip()[:-1]
    return f"{before}\n\n{after}"


def mutants_of(file: Path) -> Iterator[Mutant]:
    """An assignment counts as an initialiser if the lines around it assign two more members of the same object."""
    lines = file.read_text(errors="replace").splitlines()
    assignments = [ASSIGNMENT.match(line) for line in lines]
    for at, (line, assignment) in enumerate(zip(lines, assignments, strict=True)):
        if item := LIST_ITEM.match(line):
            yield Mutant(file, at + 1, item[1], without_list_item(lines, at))
        elif assignment:
            nearby = assignments[max(0, at - 3) : at + 4]
            if len({other[2] or other[3] for other in nearby if other and other[1] == assignment[1]}) >= 3:
                text = "\n".join([*lines[:at], ";", *lines[at + 1 :], ""])
                yield Mutant(file, at + 1, assignment[2] or assignment[3], text)


class Builder:
    def __init__(self, project: Project, folder: Path) -> None:
        self.project = project
        self.folder = folder / project.package
        self.folder.mkdir(parents=True, exist_ok=True)
        if not any(self.folder.glob(f"{project.package}-*/")):
            subprocess.run(
                ["apt-get", "source", "-qq", project.package], cwd=self.folder, check=True, stdout=sys.stderr
            )
        [self.root] = self.folder.glob(f"{project.package}-*/")
        for header in project.configured.split():
            (self.root / header).touch()

    def files(self, patterns: str) -> list[Path]:
        return [file for pattern in patterns.split() for file in sorted(self.root.glob(pattern))]

    def make(self, target: Path, level: str, *arguments: Path | str) -> Path:
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            compiler = "gcc" if self.project.driver.suffix == ".c" else "g++"
            includes = [f"-I{self.root / folder}" for folder in self.project.includes.split()]
            flags = ["-g", "-w", level, *includes, *self.project.flags.split(), "-lm"]
            subprocess.run(
                [compiler, *arguments, *flags, "-o", target],
                check=True,
                stderr=subprocess.DEVNULL if "-c" not in arguments else None,
            )
        return target

    def program(self, level: str, mutant: Mutant | None) -> Path:
        sources = [self.project.driver, *self.files(self.project.sources)]
        folder = self.folder / (f"{mutant.file.name}.{mutant.line}" if mutant else "original")
        changed: list[Path | str] = []
        if mutant:
            folder.mkdir(exist_ok=True)
            copy = folder / mutant.file.name
            if not copy.exists():
                copy.write_text(mutant.text)
            changed = [f"-I{mutant.file.parent}", copy]
            sources.remove(mutant.file)
        objects = [self.make(self.folder / level[1:] / f"{source.name}.o", level, "-c", source) for source in sources]
        return self.make(folder / level[1:], level, *changed, *objects)


def origins_in(launcher: str, program: Path) -> list[dict[str, Any]]:
    """Those of the program's findings, in order. A mutant may crash, or never end."""
    report = program.with_suffix(".jsonl")
    report.unlink(missing_ok=True)
    command = ["prlimit", "--cpu=4", "--core=0", launcher, f"--report-file={report}", str(program)]
    subprocess.run(command, cwd=program.parent, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    records = map(json.loads, report.read_text().splitlines())
    return [record["origin"] for record in records if record["record"] == "finding" and "origin" in record]


def is_forgotten(origin: dict[str, Any]) -> bool:
    """Some assignments are no initialisers. Their loss makes a program read freed memory, or past a block's end."""
    return origin["kind"] != "freed" and "outside" not in origin


def outcome(origin: dict[str, Any], member: str) -> str:
    if "field" not in origin and not origin.get("padding"):
        return "offset only"
    is_right = member in re.findall(r"\w+", f"{origin.get('path', '')} {origin.get('field', '').rpartition(':')[2]}")
    if origin.get("certain", True):
        return "right" if is_right and not origin.get("padding") else "wrong, certain"
    return "right, probably" if is_right and not origin.get("padding") else "wrong, probably"


def study(launcher: str, builder: Builder) -> dict[str, Counter[str]]:
    """A bug counts by its first finding. Later ones may follow from a wild pointer, and are only printed."""
    for level in LEVELS:
        if origins_in(launcher, builder.program(level, None)):
            sys.exit(f"{builder.project.package} has findings at {level} as it is")
    mutants = [mutant for file in builder.files(builder.project.mutated) for mutant in mutants_of(file)]
    random.Random(1).shuffle(mutants)
    counts: dict[str, Counter[str]] = {level: Counter() for level in LEVELS}
    for mutant in mutants[:MOST_MUTANTS]:
        harmless = builder.folder / f"{mutant.file.name}.{mutant.line}.harmless"
        for level in LEVELS if not harmless.exists() else []:
            try:
                origins = origins_in(launcher, builder.program(level, mutant))
            except subprocess.CalledProcessError:  # a constant or a reference needs its initialiser
                origins = []
            if origins and not is_forgotten(origins[0]):
                origins = []
            if not origins and level == LEVELS[0]:
                harmless.touch()
                break
            for number, origin in enumerate(origins):
                result = outcome(origin, mutant.member)
                counts[level].update([result] * (number == 0) + [REPEATED] * (number == 1))
                if result != "right":
                    place = f"{mutant.file.name}:{mutant.line} {level} {mutant.member}, finding {number + 1}"
                    print(f"{place}: {result}: {origin.get('type')} {origin.get('path')}", file=sys.stderr)
        if sum(counts[LEVELS[0]][result] for result in OUTCOMES) == BUGS_WANTED:
            break
    return counts


def print_row(label: str, counts: Counter[str]) -> None:
    cells = [sum(counts[result] for result in OUTCOMES), *(counts[key] for key in [*OUTCOMES, REPEATED])]
    print(f"| {label} |", *(f"{cell} |" for cell in cells), flush=True)


def main(launcher: str, folder: Path, projects: list[Project]) -> None:
    print("| Project | bugs |", *(f"{title} |" for title in [*OUTCOMES, REPEATED]))
    print("|---|" + "--:|" * (len(OUTCOMES) + 2))
    totals: Counter[str] = Counter()
    for project in projects:
        for level, counts in study(launcher, Builder(project, folder)).items():
            print_row(f"{project.package} `{level}`", counts)
            totals += counts
    print_row("all", totals)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve(), [p for p in PROJECTS if p.package in (sys.argv[3:] or [p.package])])
