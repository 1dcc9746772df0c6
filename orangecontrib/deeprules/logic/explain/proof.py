"""Conditions that fix formulas' truth on a row, with none to spare."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from ..cells import label_cells, mentioned_labels, number_cells, thresholds
from ..conditions import Condition
from ..evaluate import Truth
from ..formula import Formula, conditions
from .gates import gates, margin, supports


class Argument(NamedTuple):
    #: A minimal set of conditions that fixes the formulas' truth.
    needed: list[Condition]
    #: Conditions that follow from those, and complete the argument.
    implied: list[Condition]
    #: The subformulas through which conditions settle the formulas.
    steps: frozenset[Formula]


def argue(formulas: tuple[Formula, ...], truth: Truth) -> Argument:
    """For the first row of a frame."""
    proof = _Proof(formulas, truth)
    by_column: dict[Hashable, list[Condition]] = defaultdict(list)
    for condition in proof.conditions:
        by_column[condition if len(condition.columns) > 1 else condition.column].append(condition)

    # The conditions of the shortest argument are the last to be given up.
    preferred = proof.shortest()
    groups = sorted(by_column.values(), key=lambda group: len(preferred.intersection(group)))
    needed: set[Condition] = set()
    for group in groups:
        group.sort(key=preferred.__contains__)
        needed.update(_thin_out(group, proof, truth))
    steps = proof.shortest()
    return Argument(
        [each for each in proof.conditions if each in needed],
        [each for each in proof.conditions if each in steps and each not in needed],
        steps,
    )


class _Proof:
    """Which subformulas are settled by the conditions that are still known."""

    def __init__(self, formulas: tuple[Formula, ...], truth: Truth) -> None:
        self._formulas = set(formulas)
        self.conditions = conditions(*formulas)
        #: The parts that speak for a node's truth value, with their weights, and the reverse.
        self._support: dict[Formula, list[tuple[Formula, int]]] = {}
        self._users: dict[Formula, list[tuple[Formula, int]]] = defaultdict(list)
        #: The weight of settled support that a node needs, and has beyond that. With less, it is
        #: unsettled.
        self._needs: dict[Formula, int] = {}
        self._spare: dict[Formula, int] = dict.fromkeys(self.conditions, 0)
        for node, (parts, weights, least) in gates(*formulas).items():
            holds = [bool(truth(part)[0]) for part in parts]
            verdict, self._spare[node] = margin(weights, least, holds)
            self._support[node] = support = [
                (part, abs(weight))
                for part, weight, own in zip(parts, weights, holds, strict=True)
                if supports(weight, own, verdict)
            ]
            self._needs[node] = sum(weight for _, weight in support) - self._spare[node]
            for part, weight in support:
                self._users[part].append((node, weight))

    def forget(self, forgotten: Iterable[Condition]) -> bool:
        """Do without the conditions, unless that would unsettle a formula."""
        pending: list[tuple[Formula, int]] = [(condition, 1) for condition in forgotten]
        weakened = []
        while pending:
            node, weight = pending.pop()
            weakened.append((node, weight))
            self._spare[node] -= weight
            if -weight <= self._spare[node] < 0:
                if node in self._formulas:
                    for each, lost in weakened:
                        self._spare[each] += lost
                    return False
                pending += self._users[node]
        return True

    def shortest(self) -> frozenset[Formula]:
        """Settled subformulas that settle the formulas, by the cheapest parts of each."""
        costs: dict[Formula, int] = {each: 1 for each in self.conditions if self._spare[each] >= 0}
        chosen: dict[Formula, list[Formula]] = {}
        for node, support in self._support.items():
            if self._spare[node] < 0:
                continue
            settled = ((part, weight) for part, weight in support if part in costs)
            chosen[node], needs = [], self._needs[node]
            for part, weight in sorted(settled, key=lambda pair: costs[pair[0]] / pair[1]):
                if needs > 0:
                    chosen[node].append(part)
                    needs -= weight
            costs[node] = sum(costs[part] for part in chosen[node]) or 1
        used = set(self._formulas)
        for node in reversed(chosen):
            if node in used:
                used.update(chosen[node])
        return frozenset(used)


def _thin_out(tests: list[Condition], proof: _Proof, truth: Truth) -> list[Condition]:
    """Of one column's conditions, give up in order each that the proof can do without."""
    if len(tests) == 1:
        return [] if proof.forget(tests) else tests
    everywhere, masks = _agreeing_cells(tests, truth)
    known = dict(zip(tests, masks, strict=True))
    later = [everywhere]
    for mask in reversed(masks[1:]):
        later.append(later[-1] & mask)
    kept, kept_cells, possible = [], everywhere, reduce(and_, masks)
    for condition, mask in zip(tests, masks, strict=True):
        wider = kept_cells & later.pop()
        if wider == possible:
            continue
        lost = [each for each, cells in known.items() if wider & cells != wider]
        if proof.forget(lost):
            possible = wider
            for each in lost:
                del known[each]
        else:
            kept.append(condition)
            kept_cells &= mask
    return kept


def _agreeing_cells(tests: list[Condition], truth: Truth) -> tuple[int, list[int]]:
    """As bits: a column's cells, and those where each condition comes out as it does on the row."""
    name = tests[0].column
    if truth.frame.attribute(name).labels is None:
        frame = number_cells(name, thresholds(tests))
    else:
        frame = label_cells(name, mentioned_labels(tests))
    cells = Truth(frame, truth.typical.items())

    def bits(flags: np.ndarray) -> int:
        return int.from_bytes(np.packbits(flags).tobytes(), "big")

    everywhere = bits(np.ones(len(cells.frame), bool))
    return everywhere, [bits(cells(each) == truth(each)[0]) for each in tests]
