"""Checks arrays and tensors for elements that were never written, in a program that runs under undefgrind.

Outside the tool every function is harmless: nothing is undefined, and nothing is marked.
"""

from undefgrind._arrays import UndefinedError, assert_defined, label, mark_defined, mark_undefined, undefined_mask
from undefgrind._client import is_running

__all__ = [
    "UndefinedError",
    "assert_defined",
    "is_running",
    "label",
    "mark_defined",
    "mark_undefined",
    "undefined_mask",
]
