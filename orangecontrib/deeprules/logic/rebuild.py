"""Rebuilding formulas from the bottom up, with their concepts written out."""

from collections import Counter
from collections.abc import Callable

from .formula import Concept, Formula, Operator, distinct_nodes, operator


def rebuild(
    formulas: tuple[Formula, ...], change: Callable[[Formula, Formula], Formula]
) -> tuple[Formula, ...]:
    """`change` gets each distinct operator and its rebuilt self, and gives what stands for it."""
    done: dict[Formula, Formula] = {}
    for node in distinct_nodes(*formulas):
        if isinstance(node, Concept):
            done[node] = done[node.body]
        elif isinstance(node, Operator):
            children = tuple(done[child] for child in node.children)
            is_same = children == node.children
            done[node] = change(node, node if is_same else operator(node.k, children))
        else:
            done[node] = node
    return tuple(done[formula] for formula in formulas)


def unify(formulas: tuple[Formula, ...]) -> tuple[Formula, ...]:
    """Make operators equal that differ only in the order of their children."""
    first: dict[tuple, Formula] = {}

    def unified(_: Formula, node: Formula) -> Formula:
        if not isinstance(node, Operator):
            return node
        return first.setdefault((node.k, frozenset(Counter(node.children).items())), node)

    return rebuild(formulas, unified)
