"""Between formulas and the arrays that the kernels breed."""

from collections.abc import Callable

import numpy as np

from ....logic.formula import Formula, Operator, operator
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


def encode(formula: Formula) -> tuple[np.ndarray, list[Formula]]:
    """A tree, and the condition of each of its leaves. Leaf i gets literal 2i."""
    nodes = [(0, GATE, 1)]
    leaves: list[Formula] = []

    def add(node: Formula, parent: int) -> None:
        if isinstance(node, Operator):
            index = len(nodes)
            nodes.append((parent, GATE, node.k))
            for child in node.children:
                add(child, index)
        else:
            nodes.append((parent, 2 * len(leaves), 0))
            leaves.append(node)

    add(formula, 0)
    return _tree(nodes), leaves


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
