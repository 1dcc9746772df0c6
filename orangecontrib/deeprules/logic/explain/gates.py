"""Every formula with parts in one form, which tells how far it is from the other truth value."""

from typing import NamedTuple

from ..conditions import Condition
from ..formula import Concept, Formula, Total, distinct_nodes


class Gate(NamedTuple):
    """True when the `weights` of its true `parts` add up to `least` or more."""

    parts: tuple[Formula, ...]
    weights: tuple[int, ...]
    least: int


def gates(*formulas: Formula) -> dict[Formula, Gate]:
    """The gate of each subformula that is no condition, after the gates of its parts."""
    found: dict[Formula, Gate] = {}
    for node in distinct_nodes(*formulas):
        if isinstance(node, Total):
            found |= _total_gates(node)
        elif isinstance(node, Concept):
            found[node] = Gate((node.body,), (1,), 1)
        elif not isinstance(node, Condition):
            found[node] = Gate(node.children, (1,) * len(node.children), node.k)
    return found


def _total_gates(total: Total) -> dict[Formula, Gate]:
    """A gate for each side, and one for both together if there are two."""
    score, sides = total.score, dict[Formula, Gate]()
    if total.least is not None:
        sides[Total(score, least=total.least)] = Gate(score.items, score.points, total.least)
    if total.most is not None:
        negated = tuple(-points for points in score.points)
        sides[Total(score, most=total.most)] = Gate(score.items, negated, -total.most)
    return sides if total in sides else {**sides, total: Gate(tuple(sides), (1, 1), 2)}


def margin(weights: tuple[int, ...], least: int, holds: list[bool]) -> tuple[bool, int]:
    """A gate's truth, given its parts', and the weight that it can lose or gain and keep it."""
    total = sum(weight for weight, part in zip(weights, holds, strict=True) if part)
    return (True, total - least) if total >= least else (False, least - total - 1)


def supports(weight: int, part_holds: bool, gate_holds: bool) -> bool:
    """Whether the other truth value of a part would work against the gate's."""
    return weight != 0 and ((weight > 0) == part_holds) == gate_holds
