"""Which operators are open: down to a depth, or as many as fit a window."""

from collections.abc import Collection

from .layout import LEAF_GAP, LEAF_HEIGHT, Layout, Ruler, Size
from .outline import Node, Outline

_LINE = LEAF_HEIGHT + LEAF_GAP
_FEWEST_PARTS = 3


def open_to_depth(outline: Outline, depth: float) -> dict[Node, int]:
    """Show `depth` levels of parts under each root."""
    nodes = (node for node in outline.nodes if node.children and node.level < depth)
    return {node: len(node.children) for node in nodes}


def open_to_fit(
    outline: Outline, ruler: Ruler, room: Size, favoured: Collection[Node] = ()
) -> dict[Node, int]:
    """Open level after level while the drawing fits, the favoured nodes before all others."""

    def size(opened: dict[Node, int]) -> Size:
        return Layout(outline, opened, ruler, room.width).size

    roots = [section.root for section in outline.sections if section.root]
    if len(roots) * _LINE > room.height:
        return {}
    # Folding cannot make a drawing narrower than its folded roots are.
    width = max(room.width, size({}).width)

    def fits(opened: dict[Node, int]) -> bool:
        n_lines = len(roots) + sum(n_shown - 1 for n_shown in opened.values())
        if n_lines * _LINE > room.height:
            return False
        needed = size(opened)
        return needed.width <= width and needed.height <= room.height

    if fits(everything := open_to_depth(outline, float("inf"))):
        return everything

    opened: dict[Node, int] = {}
    waiting = [root for root in roots if root.children]
    while waiting:
        level = [node for node in waiting if node in favoured] or waiting
        waiting = [node for node in waiting if node not in level]
        for node in level:
            if fits(opened | {node: len(node.children)}):
                opened[node] = len(node.children)
        for node in level:
            if node not in opened:
                most = min(len(node.children) - 2, int(room.height // _LINE))
                for n_shown in range(most, _FEWEST_PARTS - 1, -1):
                    if fits(opened | {node: n_shown}):
                        opened[node] = n_shown
                        break
            waiting += (part for part in node.children[: opened.get(node, 0)] if part.children)
    return opened
