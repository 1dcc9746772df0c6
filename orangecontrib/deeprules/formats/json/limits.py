"""How deep and how large a model may be in JSON."""

from collections.abc import Iterable

from ...logic.conditions import OneOf
from ...logic.formula import Concept, Formula, Score, Total, parts
from .nodes import Node

MAX_NESTING = 200
MAX_WRITTEN_NODES = 1_000_000


def check_limits(nodes: Iterable[Node], groups: Iterable[Iterable[Formula]]) -> None:
    """Refuse what would overflow the stack, or take too long to write out.

    `nodes` come each after its parts. Each of the `groups` is shown as a whole.
    """
    levels: dict[Node, int] = {}
    sizes: dict[Node, int] = {}
    definitions = 0
    for node in nodes:
        if isinstance(node, Total):
            levels[node], sizes[node] = levels[node.score], 1
            continue
        inside = node.items if isinstance(node, Score) else parts(node)
        levels[node] = max((levels[part] + 1 for part in inside), default=0)
        if levels[node] > MAX_NESTING:
            raise ValueError(f"The model is nested deeper than the limit of {MAX_NESTING} levels.")
        size = 1 + sum(sizes[part] for part in inside)
        if isinstance(node, OneOf):
            size = len(node.labels)
        elif isinstance(node, Concept | Score):
            size, definitions = 1, definitions + size
        sizes[node] = size
    if any(
        definitions + sum(map(sizes.__getitem__, group)) > MAX_WRITTEN_NODES for group in groups
    ):
        raise ValueError(
            f"The model is larger than the limit of {MAX_WRITTEN_NODES:,} conditions and operators."
        )
