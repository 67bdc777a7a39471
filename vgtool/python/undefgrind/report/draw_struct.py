"""Draws an aggregate member by member and byte by byte, or a block of unknown type as one strip."""

from typing import NamedTuple

from .markup import Markup, legend, tag
from .records import ByteRun, Layout, Member, Origin
from .text import count_of

_CELLS_IN_MEMBER = 32
_CELLS_IN_BLOCK = 256
_MOST_RUNS = 64  # a list this long may have been cut short
_MEANINGS = {
    "blamed": "unwritten, and used",
    "unwritten": "unwritten",
    "partly": "partly unwritten",
    "written": "written",
    "padding": "padding",
    "unknown": "not recorded",
}


class _Cell(NamedTuple):
    state: str  # a key of _MEANINGS
    title: str


def draw_struct(origin: Origin) -> Markup | None:
    layout = origin.get("layout", {})
    if not layout.get("members"):
        return None
    rows = [(member, _member_cells(origin, layout, member)) for member in _with_padding(origin, layout)]
    heads = tag("tr", (tag("th", title) for title in ("Offset", "Member", "Type", "Size", "Bytes", "")))
    name = ("probably " if origin.get("certain") is False else "") + layout.get("type", "the aggregate")
    caption = f"Layout of {name}, {count_of(layout.get('size', 0), 'byte')}"
    return tag(
        "figure",
        tag("figcaption", caption + " (some members are left out)" * layout.get("truncated", False)),
        tag("table", tag("thead", heads), tag("tbody", (_row(member, cells) for member, cells in rows))),
        _legend([cell for _, cells in rows for cell in cells]),
        class_="struct",
    )


def draw_block(origin: Origin) -> Markup | None:
    if origin.get("size", 0) <= 0 or not origin.get("unwritten"):
        return None
    cells = _byte_cells(origin, 0, origin["size"], _CELLS_IN_BLOCK)
    caption = (
        f"The {count_of(origin['size'], 'byte')} of {origin.get('label') or origin.get('variable') or 'the block'}"
    )
    if (scale := _bytes_in_cell(origin["size"], _CELLS_IN_BLOCK)) > 1:
        caption += f", {scale:,} to a square"
    return tag("figure", tag("figcaption", caption), _strip(cells), _legend(cells), class_="block")


def _with_padding(origin: Origin, layout: Layout) -> list[Member]:
    """The members in order. A nameless one stands for each gap."""
    blamed_byte = origin.get("offset", -1) - layout.get("offset", 0) if origin.get("padding") else -1
    members = sorted(layout["members"], key=lambda member: (member.get("offset", 0), member.get("bit_offset", 0)))
    rows: list[Member] = []
    end = 0
    last: Member = {"offset": end if layout.get("truncated") else layout.get("size", 0)}
    for member in [*members, last]:
        start = member.get("offset", 0)
        if start > end:
            rows.append({"offset": end, "size": start - end, "blamed": end <= blamed_byte < start})
        if member is not last:
            rows.append({"name": "(anonymous)", **member})
        end = max(end, start + member.get("size", 0))
    return rows


def _member_state(member: Member) -> str:
    if member.get("blamed"):
        return "blamed"
    if "name" not in member:
        return "padding"
    return {True: "unwritten", False: "written", None: "unknown"}[member.get("unwritten")]


def _member_cells(origin: Origin, layout: Layout, member: Member) -> list[_Cell]:
    state, base = _member_state(member), layout.get("offset", 0)
    if "bit_size" in member:
        first = member.get("bit_offset", 0)
        return [_Cell(state, f"bit {first + bit}") for bit in range(min(member["bit_size"], 64))]
    start = base + member.get("offset", 0)
    cells = _byte_cells(origin, start, start + member.get("size", 0), _CELLS_IN_MEMBER, base)
    # The runs refine a member that is unwritten in part. Elsewhere the member's own state holds for every byte.
    if state not in ("blamed", "unwritten") or all(cell.state in ("written", "unknown") for cell in cells):
        return [cell._replace(state=state) for cell in cells]
    if state == "blamed" and (origin.get("padding") or not origin.get("path", "").endswith("]")):
        return [cell._replace(state=state) if cell.state == "unwritten" else cell for cell in cells]
    return cells


def _bytes_in_cell(size: int, most_cells: int) -> int:
    return 1 << max(0, (size - 1) // most_cells).bit_length()


def _byte_cells(origin: Origin, start: int, end: int, most_cells: int, base: int = 0) -> list[_Cell]:
    """For the object's bytes start..end. Their titles count from `base`."""
    runs = origin.get("unwritten", [])
    listed_end = max(map(_run_end, runs), default=0) if len(runs) >= _MOST_RUNS or not runs else end
    cells = []
    for low in range(start, end, step := _bytes_in_cell(end - start, most_cells)):
        high = min(low + step, end)
        unwritten = sum(_bytes_below(run, high) - _bytes_below(run, low) for run in runs)
        if low <= origin.get("offset", -1) < high:
            state = "blamed"
        elif unwritten:
            state = "unwritten" if unwritten >= high - low else "partly"
        else:
            state = "written" if high <= listed_end else "unknown"
        span = f"byte {low - base}" if high - low == 1 else f"bytes {low - base}..{high - 1 - base}"
        cells.append(_Cell(state, span))
    return cells


def _run_end(run: ByteRun) -> int:
    return run.get("offset", 0) + (run.get("count", 1) - 1) * run.get("stride", 0) + run.get("size", 0)


def _bytes_below(run: ByteRun, limit: int) -> int:
    """How many of the run's bytes lie below the limit."""
    size, count = run.get("size", 0), run.get("count", 1)
    stride = max(run.get("stride", 0), size, 1)
    whole, rest = divmod(max(0, limit - run.get("offset", 0)), stride)
    return count * size if whole >= count else whole * size + min(rest, size)


def _row(member: Member, cells: list[_Cell]) -> Markup:
    state, is_bits = _member_state(member), "bit_size" in member
    offset = f"{member.get('offset', 0)}" + (f".{member.get('bit_offset', 0)}" if is_bits else "")
    size = count_of(member["bit_size"], "bit") if is_bits else f"{member.get('size', 0):,}"
    remark = {"blamed": "used", "unwritten": "unwritten"}.get(state, "")
    name = member.get("name", "padding")
    columns = offset, name, member.get("type", ""), size, _strip(cells, " bits" * is_bits), remark
    return tag("tr", (tag("td", column) for column in columns), class_=state)


def _strip(cells: list[_Cell], variant: str = "") -> Markup:
    return tag(
        "div", (tag("i", class_=f"cell {state}", title=title) for state, title in cells), class_=f"strip{variant}"
    )


def _legend(cells: list[_Cell]) -> Markup:
    shown = {cell.state for cell in cells}
    return legend(**{state: meaning for state, meaning in _MEANINGS.items() if state in shown})
