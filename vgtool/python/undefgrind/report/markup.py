"""Builds HTML in which text stays text: whatever is not Markup is escaped."""

import html
from collections.abc import Iterable

from .text import printable


class Markup(str):
    pass


Content = str | None | Iterable["Content"]


def join(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(html.escape(printable(content)))
    return Markup("".join(map(join, content or ())))


def tag(name: str, /, *content: Content, **attributes: str | float | None) -> Markup:
    """In an attribute's name, a last _ is dropped and any other becomes -. One whose value is None is left out."""
    pairs = ((key.rstrip("_").replace("_", "-"), value) for key, value in attributes.items() if value is not None)
    written = "".join(
        f' {key}="{join(f"{value:g}" if isinstance(value, float) else str(value))}"' for key, value in pairs
    )
    end = "" if name in ("input", "meta") else f"</{name}>"
    return Markup(f"<{name}{written}>{join(content)}{end}")


def legend(**meanings: str) -> Markup:
    """The key to a drawing's colours, which are classes of page.css."""
    keys = (tag("span", tag("i", class_=f"cell {state}"), meaning) for state, meaning in meanings.items())
    return tag("p", keys, class_="legend")
