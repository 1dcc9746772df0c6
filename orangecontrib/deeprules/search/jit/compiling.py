"""The decorators that compile functions, and the cache that keeps the result on disk."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counts, which would cost more than the work
# in small calls and double the time to compile.
_njit: Any = partial(numba.njit, nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)

#: Numba compiles a subroutine again for each literal or narrower integer; this gives it one type.
i64: Callable[[Any], int] = np.int64  # type: ignore[assignment]


class _CheckedFiles(IndexDataCacheFile):
    """Machine code with a checksum, as damaged code would crash the process that loads it."""

    def save(self, key: Any, data: Any) -> None:
        payload = self._dump(data)
        super().save(key, (hashlib.sha256(payload).digest(), payload))

    def load(self, key: Any) -> Any:
        checksum, payload = super().load(key) or (None, b"")
        return pickle.loads(payload) if hashlib.sha256(payload).digest() == checksum else None


class _ForgivingCache(FunctionCache):
    """What cannot be read is compiled again, and what cannot be written is not kept."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # A damaged pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    # Numba notices changes to the function's own file only, not to those of its subroutines.
    folders = Path(__file__).parent, Path(function.__code__.co_filename).parent
    sources = [path for folder in folders for path in sorted(folder.glob("*.py"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    function.__qualname__ += f"_{digest.hexdigest()[:8]}"
    compiled = _njit(function)
    with suppress(RuntimeError):  # No folder can be written to.
        compiled._cache = _ForgivingCache(function)
    return compiled


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _njit(function, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """A subroutine with one caller. As a call, all that it calls would be optimised once more."""
    return _njit(function, inline="always")
