"""Client requests, as in undefgrind.h. They go through a function of the tool's preload, and do nothing without it."""

import ctypes
from enum import IntEnum

_BASE = ord("U") << 24 | ord("G") << 16


class Request(IntEnum):
    RUNNING = _BASE
    REGISTER_TENSOR = _BASE + 3
    MARK_ELEMENTS = _BASE + 7
    CHECK_ELEMENTS = _BASE + 8
    MASK_ELEMENTS = _BASE + 9
    BEGIN_SCOPE = _BASE + 0x100
    SCOPE_FINDINGS = _BASE + 0x101
    SCOPE_TEXT = _BASE + 0x102
    SCOPE_LEAKS = _BASE + 0x103


try:
    _send = ctypes.PyDLL(None).undefgrind_client_request
    _send.argtypes = [ctypes.c_size_t] * 6
    _send.restype = ctypes.c_size_t
except (AttributeError, OSError, TypeError):  # TypeError is Windows's answer
    _send = None  # type: ignore[assignment]


def request(code: Request, *arguments: int) -> int:
    """Takes up to five numbers or addresses. Returns 0 outside the tool."""
    return 0 if _send is None else int(_send(code, *arguments, *[0] * (5 - len(arguments))))


def is_running() -> bool:
    """Whether this process runs under undefgrind."""
    return request(Request.RUNNING) != 0


def c_text(text: str) -> bytes:
    return text.replace("\0", "\\x00").encode(errors="backslashreplace")


def begin_scope(name: str | None) -> None:
    """Ends the last scope and begins one, such as a test, to which findings are tied from now on."""
    text = ctypes.create_string_buffer(c_text(name or ""))
    request(Request.BEGIN_SCOPE, 0 if name is None else ctypes.addressof(text))


def search_for_leaks() -> None:
    """With --check=leaks, makes what was lost since the last search a finding of this scope."""
    request(Request.SCOPE_LEAKS)


def scope_findings() -> int:
    """How many different causes were met in this scope."""
    return request(Request.SCOPE_FINDINGS)


def scope_text() -> str:
    """The reports of those causes."""
    text = ctypes.create_string_buffer(request(Request.SCOPE_TEXT) + 1)
    request(Request.SCOPE_TEXT, ctypes.addressof(text), len(text))
    return text.value.decode(errors="replace")
