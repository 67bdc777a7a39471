"""Wording that the writers share."""

import re
from collections.abc import Sequence

# What a terminal would obey, or XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spells out control characters, other than tab and newline."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def count_of(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def first_few(items: Sequence[str], limit: int) -> list[str]:
    """The items, with a count in place of those past the limit."""
    return list(items) if len(items) <= limit + 1 else [*items[:limit], f"and {len(items) - limit:,} more"]
