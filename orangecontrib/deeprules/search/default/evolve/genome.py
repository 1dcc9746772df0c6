"""Between formulas and the arrays that the kernels breed."""

from collections.abc import Callable

import numpy as np

from ....logic.formula import Concept, Formula, Operator, Total, operator
from ..kernels.arrays import GATE, NODE


def _tree(nodes: list[tuple[int, int, int]]) -> np.ndarray:
    tree = np.zeros(len(nodes), NODE)
    tree["parent"], tree["literal"], tree["k"] = zip(*nodes, strict=True)
    tree["end"][0] = len(nodes)
    tree["seen_gain"] = np.inf
    return tree


def constant(value: bool, dual: bool = False) -> np.ndarray:
    tree = _tree([(0, GATE, not value)])
    tree["dual"] = dual
    return tree


def _is_one_count(node: Operator) -> bool:
    """Whether it only lists totals of one score, whose items are paid for once."""
    totals = {child.score if isinstance(child, Total) else None for child in node.children}
    return len(totals) == 1 and None not in totals


def encode(formula: Formula) -> tuple[np.ndarray, list[Formula]]:
    """A tree, and the condition of each of its leaves. Leaf i gets literal 2i.

    A concept is a leaf that is locked in the tree.
    """
    nodes = [(0, GATE, 1)]
    leaves: list[Formula] = []

    def add(node: Formula, parent: int) -> None:
        if isinstance(node, Operator) and not _is_one_count(node):
            index = len(nodes)
            nodes.append((parent, GATE, node.k))
            for child in node.children:
                add(child, index)
        else:
            nodes.append((parent, 2 * len(leaves), 0))
            leaves.append(node)

    add(formula, 0)
    tree = _tree(nodes)
    tree["locked"][tree["literal"] != GATE] = [isinstance(leaf, Concept) for leaf in leaves]
    return tree, leaves


def literals_of(tree: np.ndarray) -> np.ndarray:
    return tree["literal"][tree["literal"] != GATE]


def has_votes(tree: np.ndarray) -> bool:
    """Whether a tidy tree has an `at least k`."""
    return bool(tree["votes_below"][0])


def with_dual(tree: np.ndarray, dual: bool) -> np.ndarray:
    """The same tree, to be read as a formula for its class or, if `dual`, for the rest."""
    tree = tree.copy()
    tree["dual"] = dual
    return tree


def negated(tree: np.ndarray) -> np.ndarray:
    """The dual tree that decodes to the same formula, and so covers the other rows."""
    tree, is_gate = with_dual(tree, True), tree["literal"] == GATE
    arity = np.bincount(tree["parent"][1:], minlength=len(tree))
    tree["k"] = np.where(is_gate, arity - tree["k"] + 1, 0)
    tree["literal"] ^= ~is_gate
    return tree


def decode(tree: np.ndarray, condition: Callable[[int], Formula]) -> Formula:
    """The formula of a tidy tree or, for a dual one, its negation."""
    dual = int(tree["dual"][0])
    literals, ks, ends = (tree[field].tolist() for field in ("literal", "k", "end"))

    def build(index: int) -> Formula:
        if literals[index] != GATE:
            return condition(literals[index] ^ dual)
        children, child = [], index + 1
        while child < ends[index]:
            children.append(build(child))
            child = ends[child]
        return operator(len(children) - ks[index] + 1 if dual else ks[index], children)

    return build(0)
