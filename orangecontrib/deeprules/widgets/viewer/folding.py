"""Which operators are open: down to a depth, or as many as fit a window."""

import math
from collections.abc import Collection, Sequence

from ...core.outline import Node, Outline
from .deck import Deck
from .layout import LEAF_GAP, LEAF_HEIGHT, Layout, Opened, Ruler, Size
from .summary import LINE_WIDTHS

_LINE = LEAF_HEIGHT + LEAF_GAP
_FEWEST_PARTS, _MOST_ITEMS = 3, 40


def least_height(n_roots: int, opened: Opened) -> float:
    """A quick bound that spares laying out a drawing that is far too large."""
    shown = (node for node in opened if all(above in opened for above in node.ancestors()))
    return _LINE * (n_roots + sum(opened[node] - 1 for node in shown))


def open_to_depth(outline: Outline, depth: float) -> dict[Node, int]:
    """Show `depth` levels of parts under each root."""
    nodes = (node for node in outline.nodes if node.children and node.level < depth)
    return {node: len(node.children) for node in nodes}


def _open_scores(outline: Outline) -> dict[Node, int]:
    """Show the scores' items, each of them folded."""
    scores = (section.root for section in outline.scores.values() if section.root)
    return {root: min(len(root.children), _MOST_ITEMS) for root in scores if root.children}


def break_lines(deck: Deck, room: Size) -> None:
    """Shorten the lines of folded nodes, if the roots' parts, or the scores' items, then fit."""
    outline = deck.picture.outline
    scores = _open_scores(outline)
    roots = (section.root for section in outline.steps if section.root and section.root.children)
    first_level = {root: len(root.children) for root in roots} | scores
    is_low = least_height(len(outline.steps), first_level) <= room.height
    for opened in filter(None, (first_level if is_low else {}, scores)):
        for width in LINE_WIDTHS:
            deck.line_width = width
            if Layout(outline, opened, deck, room.width).size.width <= room.width:
                return
    deck.line_width = LINE_WIDTHS[-1 if scores else 0]


def open_to_fit(
    outline: Outline, ruler: Ruler, room: Size, favoured: Sequence[Collection[Node]] = ()
) -> dict[Node, int]:
    """Open level after level while the drawing fits, each favoured group before the later nodes.

    If the definitions are too many to fit even when folded, only the branches and scores are
    fitted. Scores are open even if they do not fit, as their tiers say nothing without them.
    """
    opened = _open_scores(outline)
    if least_height(len(outline.steps), opened) > room.height:
        return opened
    folded = Layout(outline, opened, ruler, room.width)
    sections = outline.sections if folded.size.height <= room.height else outline.steps
    roots = [section.root for section in sections if section.root]
    # Folding cannot make a drawing narrower than its folded roots are.
    width = max(room.width, folded.size.width)

    def fits(opened: dict[Node, int]) -> bool:
        if least_height(len(roots), opened) > room.height:
            return False
        layout = Layout(outline, opened, ruler, room.width)
        bottom = layout.bands[len(sections) - 1].box.bottom
        return layout.size.width <= width and bottom <= room.height

    if sections is outline.sections and fits(everything := open_to_depth(outline, math.inf)):
        return everything

    waiting = [root for root in roots if root.children]
    while waiting:
        groups = ([node for node in waiting if node in group] for group in favoured)
        level = next(filter(None, groups), waiting)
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
