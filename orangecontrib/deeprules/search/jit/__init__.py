"""Compiling with Numba. All that relies on its internals is in this package."""

from .compiling import i64, inlined, kernel, subroutine
from .primitives import fetch_add, popcount
from .waiting import COMPILING, POLL_SECONDS, await_result, ensure_compiled

__all__ = [
    "COMPILING",
    "POLL_SECONDS",
    "await_result",
    "ensure_compiled",
    "fetch_add",
    "i64",
    "inlined",
    "kernel",
    "popcount",
    "subroutine",
]
