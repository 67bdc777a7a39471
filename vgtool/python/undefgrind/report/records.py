"""The records of a report file, as docs/reports.md specifies them.

Each TypedDict is both the static type and, through check(), the test that a record from a file must pass. Keys that
are not listed here are ignored.
"""

from functools import cache
from typing import Any, TypedDict, get_args, get_origin, get_type_hints, is_typeddict

FORMAT = 1


class Frame(TypedDict, total=False):
    function: str
    file: str
    directory: str
    line: int
    object: str
    address: str


class Tensor(TypedDict, total=False):
    framework: str
    name: str
    dtype: str
    operation: str
    shape: list[int]
    unwritten: list[str]
    unwritten_elements: int
    unwritten_truncated: bool


class Stacks(TypedDict, total=False):
    stack: list[Frame]
    python_stack: list[Frame]


class Use(Stacks, total=False):
    parameter: str
    undefined_members: list[str]


class Event(Stacks, total=False):
    event: str
    tensor: Tensor


class Member(TypedDict, total=False):
    name: str
    type: str
    offset: int
    size: int
    bit_offset: int
    bit_size: int
    unwritten: bool
    blamed: bool


class Layout(TypedDict, total=False):
    type: str
    offset: int
    size: int
    members: list[Member]
    truncated: bool


class ByteRun(TypedDict, total=False):
    offset: int
    size: int
    stride: int
    count: int


class Declaration(TypedDict, total=False):
    name: str
    file: str
    directory: str
    line: int


class Origin(Stacks, total=False):
    kind: str
    freed: Stacks
    lifetime: Stacks
    size: int
    offset: int
    label: str
    variable: str
    type: str
    path: str
    field: str
    padding: bool
    certain: bool
    index: list[int]
    unwritten_members: list[str]
    unwritten: list[ByteRun]
    layout: Layout
    declaration: Declaration
    outer_declaration: Declaration
    constructor: Declaration
    tensor: Tensor


class Note(TypedDict, total=False):
    text: str
    at: str


class Fingerprinted(TypedDict, total=False):
    """What the records of a finding share with an entry of the baseline."""

    fingerprint: str
    fingerprint_version: int
    text_fingerprints: list[str]
    previous_fingerprints: list[str]


class Hit(Fingerprinted, total=False):
    """What a `finding`, a `repeat` and a `site` share."""

    record: str
    kind: str
    test: str


class FindingRecord(Hit, total=False):
    headline: str
    message: str
    notes: list[Note]
    text: str
    suppression: str
    use: Use
    history: list[Event]
    history_truncated: bool
    origin: Origin


class RunRecord(TypedDict, total=False):
    format: int
    version: str
    command: list[str]
    directory: str
    ppid: int


class FaultRecord(TypedDict, total=False):
    message: str
    names_lost: bool


class NoticeRecord(TypedDict, total=False):
    message: str


class Suppression(TypedDict, total=False):
    name: str
    file: str
    line: int
    uses: int


class SummaryRecord(TypedDict, total=False):
    findings: int
    suppressed: int
    faults: int
    uses: dict[str, int]
    allocation_sites: dict[str, int]
    suppressions: list[Suppression]
    exec: bool


class MalformedError(Exception):
    """Says what is wrong with a record, but not where the record is."""


_JSON_NAMES: dict[Any, str] = {
    str: "a string",
    int: "an integer",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


@cache
def _parts(shape: Any) -> tuple[Any, dict[str, Any], Any]:
    """The JSON type of a shape, the shapes of its keys, and the shape of its items."""
    if is_typeddict(shape):
        return dict, get_type_hints(shape), None
    if container := get_origin(shape):
        return container, {}, get_args(shape)[-1]
    return shape, {}, None


def check(value: Any, shape: Any, name: str = "record") -> None:
    """Raises MalformedError unless the value has this shape."""
    json_type, keys, items = _parts(shape)
    if type(value) is not json_type:
        raise MalformedError(f'"{name}" is not {_JSON_NAMES[json_type]}')
    if json_type is int and abs(value) >> 64:
        raise MalformedError(f'"{name}" is out of range')
    if keys:
        for key in value.keys() & keys:
            if keys[key] is not str or type(value[key]) is not str:  # most values are strings, and a call is slow
                check(value[key], keys[key], key)
    elif items:
        for item in value.values() if json_type is dict else value:
            check(item, items, f"{name}[]")
