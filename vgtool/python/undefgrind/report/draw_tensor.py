"""Draws which elements of a tensor were unwritten.

The last two axes make a plane, and each slice is a rectangle on it, so the cost does not depend on the tensor's size.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from .markup import Markup, legend, tag
from .records import Origin
from .text import count_of, first_few

_MOST_SLICES = 104  # as many as the tool writes
_MOST_PLANES = 8
_MOST_RECTANGLES_IN_SLICE = 128
_LARGEST_CELL_PX = 26.0
_SMALLEST_GRID_PX = 6.0
_SMALLEST_MARK_PX = 3.0
_MARGIN_PX = 22

Box = tuple[range, ...]  # the indices that a slice takes on each axis


def parse_slice(text: str, shape: list[int]) -> Box | None:
    """Reads NumPy's notation, as in [3, 0:8:2]. None if it is not a non-empty part of the shape."""
    parts = [part for part in text.strip("[] ").split(",") if part.strip()]
    parts += [":"] * (len(shape) - len(parts))
    box = []
    try:
        for part, length in zip(parts, shape, strict=True):
            if ":" in part:
                box.append(range(length)[slice(*(int(n) if n.strip() else None for n in part.split(":")))])
            else:
                index = range(length)[int(part)]
                box.append(range(index, index + 1))
    except (ValueError, IndexError, TypeError):
        return None
    return tuple(box) if all(axis and axis.step > 0 for axis in box) else None


class _Axis(NamedTuple):
    length: int
    cell_px: float

    @classmethod
    def fit(cls, length: int, room_px: int) -> "_Axis":
        return cls(length, min(_LARGEST_CELL_PX, room_px / length))

    @property
    def px(self) -> float:
        return self.length * self.cell_px

    def span(self, indices: range) -> tuple[float, float]:
        """Where the indices start and how far they reach, widened until they can be seen."""
        size = max(_SMALLEST_MARK_PX, (indices[-1] + 1 - indices[0]) * self.cell_px)
        return min(indices[0] * self.cell_px, self.px - size), size

    def grid(self) -> list[float]:
        return [n * self.cell_px for n in range(1, self.length)] if self.cell_px >= _SMALLEST_GRID_PX else []

    def labels(self, room_px: int, first: int) -> Iterator[tuple[int, float]]:
        """Those of the indices that fit side by side, and the middles of their cells."""
        taken: list[float] = []
        for index in [first, 0, self.length - 1, *(range(self.length) if self.cell_px >= room_px else [])]:
            middle = (index + 0.5) * self.cell_px
            if all(abs(middle - other) >= room_px for other in taken):
                taken.append(middle)
                yield index, middle


def draw_tensor(origin: Origin) -> Markup | None:
    tensor = origin.get("tensor", {})
    shape = tensor.get("shape", [0])
    if not all(0 < length < 2**63 for length in shape) or "unwritten" not in tensor:
        return None
    parsed = [parse_slice(text, shape) for text in tensor["unwritten"]]
    index = origin.get("index")
    blamed = parse_slice(str(index), shape) if index is not None and len(index) == len(shape) else None
    is_exact = not tensor.get("unwritten_truncated") and None not in parsed

    # A vector is one row, and a scalar one cell.
    lift = (range(1),) * (2 - len(shape))
    boxes = [lift + box for box in parsed if box is not None]
    blamed = None if blamed is None else lift + blamed
    *leading, height, width = [1] * len(lift) + shape
    planes = _choose_planes(leading, [blamed, *boxes] if blamed else boxes)
    rows = _Axis.fit(height, 260 if len(planes) == 1 else 130)
    columns = _Axis.fit(width, 460 if len(planes) == 1 else 200)

    drawings = []
    for plane in planes:
        here = [box for box in boxes if _crosses(box, plane)]
        svg = _plane(rows, columns, here, blamed if blamed and _crosses(blamed, plane) else None, is_exact)
        drawings.append(tag("div", tag("code", f"[{', '.join(map(str, plane))}, :, :]") if plane else None, svg))
    notes = [
        f"Unwritten: {', '.join(first_few(tensor['unwritten'], _MOST_SLICES))}{'' if is_exact else ', and others'}"
    ]
    if "unwritten_elements" in tensor:
        notes.append(f"{tensor['unwritten_elements']:,} of {count_of(math.prod(shape), 'element')}")
    if len(planes) < math.prod(leading):
        notes.append(f"{len(planes)} of {math.prod(leading):,} planes are drawn")
    meanings = {"blamed": f"element {index}, which was used"} if blamed else {}
    meanings["unwritten"] = "unwritten"
    if any(map(_is_too_fine, boxes)):
        meanings["partly"] = "unwritten at intervals"
    meanings |= {"written": "written"} if is_exact else {"unknown": "not recorded"}
    return tag(
        "figure",
        tag("figcaption", f"Map of the tensor, shape {shape}"),
        tag("div", drawings, class_="planes"),
        tag("p", "; ".join(notes)),
        legend(**meanings),
        class_="tensor",
    )


def _choose_planes(leading: list[int], boxes: list[Box]) -> list[tuple[int, ...]]:
    """All of them if they are few, and else the first of those that the boxes cross."""
    if math.prod(leading) <= _MOST_PLANES or not boxes:
        boxes = [(*map(range, leading), range(1), range(1))]
    crossed = (itertools.product(*(axis[:_MOST_PLANES] for axis in box[:-2])) for box in boxes)
    chosen = dict.fromkeys(plane for planes in crossed for plane in itertools.islice(planes, _MOST_PLANES))
    return sorted(list(chosen)[:_MOST_PLANES])


def _crosses(box: Box, plane: tuple[int, ...]) -> bool:
    return all(index in axis for index, axis in zip(plane, box, strict=False))


def _is_too_fine(box: Box) -> bool:
    return math.prod(len(axis) for axis in box[-2:] if axis.step > 1) > _MOST_RECTANGLES_IN_SLICE


def _plane(rows: _Axis, columns: _Axis, boxes: list[Box], blamed: Box | None, is_exact: bool) -> Markup:
    def rectangle(state: str, down: range, across: range) -> Markup:
        (y, height), (x, width) = rows.span(down), columns.span(across)
        return tag("rect", class_=state, x=x, y=y, width=width, height=height)

    def stretches(axis: range) -> list[range]:
        return [axis] if axis.step == 1 else [range(index, index + 1) for index in axis]

    shapes = [rectangle("written" if is_exact else "unknown", range(rows.length), range(columns.length))]
    for box in boxes:
        if _is_too_fine(box):
            shapes.append(rectangle("partly", *box[-2:]))
        else:
            shapes += [rectangle("unwritten", *part) for part in itertools.product(*map(stretches, box[-2:]))]
    if blamed:
        shapes.append(rectangle("blamed", *blamed[-2:]))
    lines = [f"M{x:g} 0V{rows.px:g}" for x in columns.grid()] + [f"M0 {y:g}H{columns.px:g}" for y in rows.grid()]
    shapes.append(tag("path", d="".join(lines)))

    row, column = (blamed[-2][0], blamed[-1][0]) if blamed else (0, 0)
    for index, x in columns.labels(7 * len(str(columns.length)) + 4, column):
        shapes.append(tag("text", str(index), x=x, y=-6, text_anchor="middle"))
    for index, y in rows.labels(12, row) if rows.length > 1 else ():
        shapes.append(tag("text", str(index), x=-6, y=y + 4, text_anchor="end"))
    left = 7 * len(str(rows.length)) + 10
    width, height = left + columns.px + _MARGIN_PX, rows.px + _MARGIN_PX
    view = f"{-left} {2 - _MARGIN_PX} {width:g} {height:g}"
    return tag("svg", shapes, width=width, height=height, viewBox=view, role="img", aria_label="unwritten elements")
