"""Single instructions that Numba has no function for."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic


def primitive(emit: Callable[..., Any]) -> Any:
    """A function for compiled code, from one that gives its signature and its LLVM code."""
    return intrinsic(emit)


def _popcount(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(word), generate


def _fetch_add(typing_context: Any, array: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = context.make_array(array)(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", address, arguments[1], "seq_cst")

    return numba.int64(array, numba.int64), generate


#: The number of set bits in a 64-bit word.
popcount: Callable[[Any], int] = primitive(_popcount)
#: Add to `array[0]`, and return what it held before, as one step for all threads.
fetch_add: Callable[[np.ndarray, int], int] = primitive(_fetch_add)
