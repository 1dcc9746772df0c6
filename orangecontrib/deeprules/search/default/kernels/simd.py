"""Memory for sets of rows, which the kernels read `LANES` words at a time."""

import math

import numpy as np

from ...jit.simd import LANES

__all__ = ["LANES", "aligned_words"]


def aligned_words(*shape: int) -> np.ndarray:
    """Unset words that start on a cache line, so that no load straddles two."""
    size = math.prod(shape)
    memory = np.empty(size + LANES, np.int64)
    start = -memory.ctypes.data // 8 % LANES
    return memory[start : start + size].reshape(shape)
