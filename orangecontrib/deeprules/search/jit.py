"""How kernels are compiled, cached and waited for."""

import hashlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")

COMPILING = "Compiling the search (first run only)…"
POLL_SECONDS = 0.05

# Kernels allocate nothing, so they need no reference counts, which would cost more than the work
# in small calls and double the time to compile.
_njit: Any = partial(numba.njit, nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)

_compiler = ThreadPoolExecutor(1, "deeprules-compiler")
_compilations: dict[Callable[[], None], Future] = {}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    # Numba notices changes to the function's own file only, not to those of its subroutines.
    folder = Path(function.__code__.co_filename).parent
    sources = [Path(__file__), *sorted(folder.glob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    function.__qualname__ += f"_{digest.hexdigest()[:8]}"
    try:
        return _njit(function, cache=True)
    except RuntimeError:  # No folder can be written to.
        return _njit(function)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _njit(function, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """A subroutine with one caller. As a call, all that it calls would be optimised once more."""
    return _njit(function, inline="always")


def primitive(emit: Callable[..., Any]) -> Any:
    """A function for compiled code, from one that gives its signature and its LLVM code."""
    return intrinsic(emit)


def _emit_popcount(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(word), generate


#: The number of set bits in a 64-bit word, for use in compiled code.
popcount: Callable[[Any], int] = primitive(_emit_popcount)


def _atomic(operation: str) -> Callable[[np.ndarray, int, int], int]:
    def emit(typing_context: Any, array: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = context.make_array(array)(context, builder, arguments[0]).data
            address = builder.gep(data, [arguments[1]])
            return builder.atomic_rmw(operation, address, arguments[2], "seq_cst")

        return numba.int64(array, numba.int64, numba.int64), generate

    return primitive(emit)


#: Add to or set `array[index]`, and return what it held before, as one step for all threads.
fetch_add, exchange = _atomic("add"), _atomic("xchg")
#: Numba compiles a subroutine again for each literal or narrower integer; this gives it one type.
i64: Callable[[Any], int] = np.int64  # type: ignore[assignment]


def await_result(future: "Future[Result]", poll: Callable[[], None]) -> Result:
    """Wait for another thread, and meanwhile call `poll`, which may raise to stop waiting."""
    while not wait([future], POLL_SECONDS).done:
        poll()
    return future.result()


def ensure_compiled(warm_up: Callable[[], None], poll: Callable[[], None]) -> None:
    """Run `warm_up` once per process, on a thread that outlives a cancelled fit."""
    if warm_up not in _compilations:
        _compilations[warm_up] = _compiler.submit(warm_up)
    await_result(_compilations[warm_up], poll)
