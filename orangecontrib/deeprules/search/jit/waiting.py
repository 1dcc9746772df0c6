"""Waiting for other threads in a way that can be cancelled."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

Result = TypeVar("Result")

COMPILING = "Compiling the search (first run only)…"
POLL_SECONDS = 0.05

#: By process, as a forked one inherits these without the threads that would finish them.
_compilations: dict[tuple[int, Callable[[], None]], Future] = {}


def await_result(future: "Future[Result]", poll: Callable[[], None]) -> Result:
    """Wait for another thread, and meanwhile call `poll`, which may raise to stop waiting."""
    while not wait([future], POLL_SECONDS).done:
        poll()
    return future.result()


def ensure_compiled(warm_up: Callable[[], None], poll: Callable[[], None]) -> None:
    """Run `warm_up` until it has once succeeded, on a thread that outlives a cancelled fit."""
    key = os.getpid(), warm_up
    compilation = _compilations.get(key)
    if compilation is None or (compilation.done() and compilation.exception()):
        compiler = ThreadPoolExecutor(1, "deeprules-compiler")
        compilation = _compilations[key] = compiler.submit(warm_up)
        compiler.shutdown(wait=False)
    await_result(compilation, poll)
