"""A line or two on the parts of a formula that the drawing does not show."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from ...core.outline import Node
from ...logic.formula import And, Concept, Or, columns, count_conditions
from ...logic.text import name_text
from .lettering import SMALL, Lettering, letter, letter_list
from .picture import Picture, counted

_WIDTH = 440
#: The lengths that the lines on a small folded node can have, the longest first.
LINE_WIDTHS = _WIDTH, 340, 250
# A larger part would not fit a line, and is not even worded.
_MOST_CONDITIONS = 12


def folded_summary(picture: Picture, node: Node, line_width: float) -> Lettering:
    """What of the node decided the explained row; else as much of it as fits; else its size."""
    if isinstance(node.formula, Concept):
        return letter(f"concept of {counted(count_conditions(node.formula), 'condition')}", SMALL)
    if node.is_score:
        return letter(f"points for {counted(len(node.children), 'item')}", SMALL)
    is_small = node.size <= _MOST_CONDITIONS
    # A score's item cannot be ticked unless all of it can be read.
    if is_small and node.points is not None:
        return _whole(picture, node, line_width)
    if decision := _decision(picture, node.children):
        return decision
    if is_small and line_width < _WIDTH:
        return _whole(picture, node, line_width)
    return _spelling(picture, node) or _size(node)


def rest_summary(picture: Picture, node: Node, n_shown: int) -> Lettering:
    """For the parts after an operator's first `n_shown`."""
    hidden = node.children[n_shown:]
    count = f"{len(hidden):,} more"
    if node.is_score:
        return letter(count, SMALL)
    return _decision(picture, hidden, f"{count}; ") or letter(count, SMALL)


def _decision(picture: Picture, parts: list[Node], start: str = "") -> Lettering | None:
    if (trace := picture.trace) is None:
        return None
    leaves = list(_leaves(parts, trace.deciding))
    if not leaves:
        return None
    # With no negation above conditions, all that decide under one node have its truth.
    start += "met by " if trace.is_true(leaves[0]) else "fails on "
    distinct = {leaf.formula: leaf for leaf in leaves}.values()
    texts = map(picture.outline.label, distinct)
    return letter_list(texts, len(distinct), f"{len(distinct):,} in all", _WIDTH, 2, start)


def _leaves(nodes: Iterable[Node], among: set[Node]) -> Iterator[Node]:
    for node in nodes:
        if node in among:
            yield from _leaves(node.children, among) if node.children else [node]


def _spelling(picture: Picture, node: Node) -> Lettering | None:
    short = takewhile(lambda part: part.size <= _MOST_CONDITIONS, node.children)
    texts = (picture.outline.line(part.formula) for part in short)
    # Beside its outcome, a root has room for two lines. Elsewhere the second costs height.
    n_lines = 2 if node.parent is None or node.size <= _MOST_CONDITIONS else 1
    ending = f"{counted(node.size, 'condition')} in all"
    return letter_list(texts, len(node.children), ending, _WIDTH, n_lines)


def _whole(picture: Picture, node: Node, width: float) -> Lettering:
    """Lines break between the parts, if each fits a line."""
    texts = [picture.outline.line(part.formula) for part in node.children]
    if all(len(letter(f"{text},", line_width=width).lines) == 1 for text in texts):
        return letter_list(texts, len(texts), "", width, len(texts)) or _size(node)
    parts = zip(node.children, texts, strict=True)
    texts = [f"({text})" if isinstance(part.formula, And | Or) else text for part, text in parts]
    return letter(",  ".join(texts), line_width=width)


def _size(node: Node) -> Lettering:
    size, names = counted(node.size, "condition"), sorted(columns(node.formula))
    if len(names) <= _MOST_CONDITIONS:
        named = letter(f"{size} on {', '.join(map(name_text, names))}", SMALL)
        if len(named.lines) == 1:
            return named
    return letter(f"{size} on {counted(len(names), 'column')}", SMALL)
