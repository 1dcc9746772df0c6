"""Where a formula reads a few columns over and over, so that their table is better said anew."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from ....logic.conditions import OneOf
from ....logic.formula import Formula, Operator, columns, conditions, count_conditions, parts
from ....logic.frame import Attribute, Frame
from ..conditions.candidates import Candidates
from .genome import literals_of

#: A tangle has this many conditions or more, and its table no more cells than this.
_TANGLE, _TANGLE_CELLS = 4, 64
#: Columns dominate a formula if each has so many conditions, and they have this share of all.
_OFTEN, _DOMINANT = 3, 0.8


def has_repeats(tree: np.ndarray, candidates: Candidates) -> bool:
    """Whether a tree can hold a tangle, which is quicker to tell than where."""
    uses = Counter(candidates.family[literals_of(tree) >> 1].tolist())
    return sum(count for count in uses.values() if count > 1) >= _TANGLE


def dominant_columns(tree: np.ndarray, candidates: Candidates) -> list[Attribute]:
    """The two or three columns that make up most of a tree, if there are such.

    A climb gets a part of their table, and the rows that it leaves show only the rest.
    """
    literals = literals_of(tree)
    families = candidates.family[literals >> 1]
    often = [family for family, uses in Counter(families.tolist()).items() if uses >= _OFTEN]
    is_often = np.isin(families, often)
    if not 1 < len(often) <= 3 or is_often.mean() < _DOMINANT:
        return []
    leaves = map(candidates.formula, (literals[is_often] ^ tree["dual"][0]).tolist())
    group = [candidates.training.examples.frame.attribute(name) for name in columns(*leaves)]
    # A column of many labels has many conditions in any formula.
    return group if all(len(each.labels or ()) <= _OFTEN + 1 for each in group) else []


def tangles(formula: Formula, frame: Frame, least: int = _TANGLE) -> Iterator[Formula]:
    """The largest parts, of the `least` size, that read a few columns twice or more on average."""
    if not isinstance(formula, Operator) or (size := count_conditions(formula)) < least:
        return
    tests: dict[str, set] = defaultdict(set)
    for each in conditions(formula):
        for name in each.columns:
            tests[name].update(each.labels if isinstance(each, OneOf) else [each])
    # A number's threshold comes once for each side.
    lengths = [
        min(len(own) + 1, len(labels))
        if (labels := frame.attribute(name).labels)
        else max(len(own), 2)
        for name, own in tests.items()
    ]
    if 1 < len(tests) <= size / 2 and math.prod(lengths) <= _TANGLE_CELLS:
        yield formula
    else:
        for part in parts(formula):
            yield from tangles(part, frame, 2 * _TANGLE)
