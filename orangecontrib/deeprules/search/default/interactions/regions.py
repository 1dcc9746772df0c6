"""The rows that a formula leaves in doubt. An interaction that it misses shows best among them."""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from ..training import Training

#: A region sheds the purer side of a node if that tells this share of its bits, so many times.
_TELLING, _PEELS = 0.08, 3


class Region(NamedTuple):
    rows: np.ndarray
    #: What it takes to tell a class from the rest in them.
    bits: float


def doubtful_regions(
    training: Training, present: np.ndarray, target: int, nodes: np.ndarray, least_bits: float
) -> list[Region]:
    """From each side of a formula, the rows that none of its nodes settles, the most bits first.

    `nodes` is [node, word], where each is true, from the formula itself on.
    """
    regions = []
    sides = np.array([present & nodes[0], present & ~nodes[0]])
    for rows, bits in zip(sides, _bits(training, sides, target)[0].tolist(), strict=True):
        if bits <= least_bits:
            continue
        for _ in range(_PEELS * (len(nodes) > 2)):
            parts = np.array([rows & nodes[1:], rows & ~nodes[1:]])
            part_bits, sizes = _bits(training, parts, target)
            node = part_bits.sum(axis=0).argmin()
            kept = (part_bits[:, node] / np.maximum(sizes[:, node], 1e-9)).argmax()
            is_telling = part_bits[:, node].sum() < (1 - _TELLING) * bits
            if not is_telling or part_bits[kept, node] <= least_bits / 2:
                break
            rows, bits = parts[kept, node], part_bits[kept, node].item()
        regions.append(Region(rows, bits))
    return sorted(regions, key=lambda region: -region.bits)


def _bits(training: Training, sets: np.ndarray, target: int) -> tuple[np.ndarray, np.ndarray]:
    """The class's bits in each set of rows, and the set's weight."""
    counts = training.class_counts(sets)
    own, sizes = counts[..., target], counts.sum(axis=-1)
    rest = np.maximum(sizes - own, 0)
    return (xlogy(sizes, sizes) - xlogy(own, own) - xlogy(rest, rest)) / np.log(2), sizes
