"""Sharing a limited number of conditions among the classes' formulas."""

from collections.abc import Sequence

import numpy as np


def share_out(savings: Sequence[Sequence[float]], budget: int) -> list[int]:
    """The sizes that save most within a budget, where formula i saves `savings[i][size]`."""
    best = np.zeros(budget + 1)
    choices = []
    for curve in savings:
        options = np.full((min(len(curve), budget + 1), budget + 1), -np.inf)
        for size, option in enumerate(options):
            option[size:] = best[: budget + 1 - size] + curve[size]
        choices.append(options.argmax(axis=0))
        best = options.max(axis=0)
    sizes = []
    for choice in reversed(choices):
        sizes.append(int(choice[budget]))
        budget -= sizes[-1]
    return sizes[::-1]
