"""Why a row took its branch: conditions that fix it, with none to spare."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import Any, NamedTuple

import numpy as np

from .cells import label_cells, mentioned_labels, number_cells, thresholds
from .conditions import Condition, SameLabel
from .evaluate import Truth
from .formula import Formula, Operator, columns, distinct_nodes, parts
from .rules import DecisionList, route
from .text import outcome_text

# In an explanation's text, the values stand in a column after conditions of up to this length.
_ALIGNED = 44


class Reason(NamedTuple):
    condition: Condition
    holds: bool
    #: The condition, and the row's values in its columns, as text.
    text: str
    values: str

    def line(self, width: int = 0) -> str:
        """The values follow `width` characters of the condition, unless they only repeat it."""
        start = "true:  " if self.holds else "false: "
        if self.values == self.text:
            return start + self.text
        return f"{start}{self.text:<{width}}   ({self.values})"

    def __str__(self) -> str:
        return self.line()


@dataclass(frozen=True)
class Explanation:
    """Every row on which the `reasons` come out the same takes the same branch."""

    target: str
    #: The predicted class's number and label.
    outcome: int
    label: str
    #: The row's own estimate, which may also depend on conditions that are not reasons.
    probability: float
    #: The position of the row's branch in the decision list.
    branch: int
    #: True conditions that satisfy this branch, and then false ones that rule out earlier ones.
    #: Among each, those on one column stand together.
    reasons: tuple[Reason, ...]
    #: Conditions that also do so, but follow from the reasons, as `x > 3` does from `x > 5`.
    implied: tuple[Reason, ...]

    def __str__(self) -> str:
        lines = [outcome_text(self.target, self.label, self.probability)]
        lengths = (len(reason.text) for reason in (*self.reasons, *self.implied))
        width = max((length for length in lengths if length <= _ALIGNED), default=0)
        for heading, reasons in (("because", self.reasons), ("and therefore", self.implied)):
            if reasons:
                lines += [heading, *(f"    {reason.line(width)}" for reason in reasons)]
        return "\n".join(lines)

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


def explain(
    rules: DecisionList,
    truth: Truth,
    target: str,
    describe: Callable[[Condition], tuple[str, str]],
) -> Explanation:
    """Explain the first row of a frame. `describe` gives a reason's `text` and `values`."""
    branch = int(route(rules.formulas, truth)[0])
    outcome = rules.branches[branch].outcome
    needed, implied = deciding_conditions(rules.formulas[: branch + 1], truth)

    def reasons(conditions: list[Condition]) -> tuple[Reason, ...]:
        found = [Reason(each, bool(truth(each)[0]), *describe(each)) for each in conditions]
        order = {name: index for index, name in enumerate(columns(*conditions))}
        return tuple(sorted(found, key=lambda each: (not each.holds, order[each.condition.column])))

    probability = float(rules.probabilities(truth)[0, outcome])
    label = rules.classes[outcome]
    return Explanation(
        target, outcome, label, probability, branch, *map(reasons, (needed, implied))
    )


def deciding_conditions(
    formulas: tuple[Formula, ...], truth: Truth
) -> tuple[list[Condition], list[Condition]]:
    """A minimal set of conditions that fixes the formulas' truth on the first row.

    Also gives the conditions that follow from that set and complete the argument.
    """
    proof = _Proof(formulas, truth)
    by_column: dict[Hashable, list[Condition]] = defaultdict(list)
    for condition in proof.conditions:
        key = condition if isinstance(condition, SameLabel) else condition.column
        by_column[key].append(condition)

    # The conditions of the shortest argument are the last to be given up.
    preferred = proof.shortest()
    groups = sorted(by_column.values(), key=lambda group: len(preferred.intersection(group)))
    needed: set[Condition] = set()
    for group in groups:
        group.sort(key=preferred.__contains__)
        needed.update(_thin_out(group, proof, truth))
    implied = proof.shortest() - needed
    return (
        [condition for condition in proof.conditions if condition in needed],
        [condition for condition in proof.conditions if condition in implied],
    )


class _Proof:
    """Which subformulas are settled by the conditions that are still known."""

    def __init__(self, formulas: tuple[Formula, ...], truth: Truth) -> None:
        self._formulas = set(formulas)
        self._nodes = distinct_nodes(*formulas)
        self.conditions = [node for node in self._nodes if isinstance(node, Condition)]
        holds = {node: bool(truth(node)[0]) for node in self._nodes}
        self._support = {n: [p for p in parts(n) if holds[p] == holds[n]] for n in self._nodes}
        self._users: dict[Formula, list[Formula]] = defaultdict(list)
        #: How many settled parts a node needs, and has beyond that; below zero, it is unsettled.
        self._needs: dict[Formula, int] = {}
        self._spare: dict[Formula, int] = {}
        for node, support in self._support.items():
            needs = len(support)
            if isinstance(node, Operator):
                needs = node.k if holds[node] else len(node.children) - node.k + 1
            self._needs[node], self._spare[node] = needs, len(support) - needs
            for part in support:
                self._users[part].append(node)

    def forget(self, conditions: Iterable[Condition]) -> bool:
        """Do without the conditions, unless that would unsettle a formula."""
        pending: list[Formula] = list(conditions)
        weakened = []
        while pending:
            node = pending.pop()
            weakened.append(node)
            self._spare[node] -= 1
            if self._spare[node] == -1:
                if node in self._formulas:
                    for each in weakened:
                        self._spare[each] += 1
                    return False
                pending += self._users[node]
        return True

    def shortest(self) -> set[Condition]:
        """Known conditions that settle the formulas, by the cheapest parts of each operator."""
        costs: dict[Formula, int] = {}
        chosen: dict[Formula, list[Formula]] = {}
        for node in self._nodes:
            if self._spare[node] >= 0:
                settled = (part for part in self._support[node] if part in costs)
                chosen[node] = sorted(settled, key=costs.__getitem__)[: self._needs[node]]
                costs[node] = sum(costs[part] for part in chosen[node]) or 1
        used = set(self._formulas)
        for node in reversed(self._nodes):
            if node in used:
                used.update(chosen[node])
        return used.intersection(self.conditions)  # type: ignore[return-value]


def _thin_out(conditions: list[Condition], proof: _Proof, truth: Truth) -> list[Condition]:
    """Of one column's conditions, give up in order each that the proof can do without."""
    if len(conditions) == 1:
        return [] if proof.forget(conditions) else conditions
    everywhere, masks = _agreeing_cells(conditions, truth)
    known = dict(zip(conditions, masks, strict=True))
    later = [everywhere]
    for mask in reversed(masks[1:]):
        later.append(later[-1] & mask)
    kept, kept_cells, possible = [], everywhere, reduce(and_, masks)
    for condition, mask in zip(conditions, masks, strict=True):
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


def _agreeing_cells(conditions: list[Condition], truth: Truth) -> tuple[int, list[int]]:
    """As bits: a column's cells, and those where each condition comes out as it does on the row."""
    name = conditions[0].column
    if truth.frame.attribute(name).labels is None:
        cells = Truth(number_cells(name, thresholds(conditions)))
    else:
        cells = Truth(label_cells(name, mentioned_labels(conditions)))

    def bits(flags: np.ndarray) -> int:
        return int.from_bytes(np.packbits(flags).tobytes(), "big")

    everywhere = bits(np.ones(len(cells.frame), bool))
    return everywhere, [bits(cells(each) == truth(each)[0]) for each in conditions]
