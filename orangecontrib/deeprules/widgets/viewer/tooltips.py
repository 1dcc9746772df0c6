"""A node's tooltip. The user's text is escaped here."""

import math
from collections.abc import Iterator
from html import escape
from itertools import islice

import numpy as np

from ...core.node_stats import NodeStats
from ...core.omission import can_be_left_out
from ...core.outline import Node
from ...logic.formula import Concept, Operator
from ...logic.text import count_text, label_text, points_text, probability_text
from .picture import Picture, counted
from .tiers import signed

_FORMULA_LENGTH = 400
_MOST_CLASSES = 30


def tooltip(picture: Picture, node: Node) -> str:
    blocks = [*_heading(picture, node), *_verdict(picture, node)]
    if stats := picture.stats:
        blocks += _statistics(picture, stats, node)
    return f"<qt>{''.join(blocks)}</qt>"


def paragraph(html: str) -> str:
    return f'<p style="margin: 3px 0; white-space: pre-wrap">{html}</p>'


def _table(rows: list[tuple[str, ...]]) -> str:
    """Labels, and then figures, which stand to the right."""
    cells = (
        f'<td style="white-space: pre">{label}</td>'
        + "".join(f'<td align="right" style="white-space: pre">   {cell}</td>' for cell in figures)
        for label, *figures in rows
    )
    return f'<table style="margin: 3px 0"><tr>{"</tr><tr>".join(cells)}</tr></table>'


def _heading(picture: Picture, node: Node) -> Iterator[str]:
    label = escape(picture.outline.label(node))
    if node.is_outcome:
        yield paragraph(f"Predicts <b>{label}</b>")
        yield _table(_estimates(picture, node))
        return
    formula = node.formula
    if isinstance(formula, Operator) and not node.is_score:
        label = escape(picture.outline.line(formula, _FORMULA_LENGTH))
    elif isinstance(formula, Concept):
        label += f" := {escape(picture.outline.line(formula.body, _FORMULA_LENGTH))}"
    yield paragraph(f"<b>{label}</b>")
    if node.points is not None:
        yield paragraph(f"Adds {signed(points_text(node.points))} where it is true")


def _estimates(picture: Picture, node: Node) -> list[tuple[str, ...]]:
    rules = picture.outline.rules
    shares = rules.shares[node.section.position]
    heading = "Estimated from weighted rows" if rules.is_weighted else "Estimated"
    # Of many classes, those that are next to impossible would only crowd out the others.
    likely = [n for n in np.argsort(-shares, kind="stable") if shares[n] >= min(0.01, shares.max())]
    cells = ((escape(rules.classes[n]), escape(probability_text(shares[n]))) for n in likely)
    return [(heading,), *islice(cells, _MOST_CLASSES)]


def _verdict(picture: Picture, node: Node) -> Iterator[str]:
    if (trace := picture.trace) is None or node.is_score:
        return
    words = ("Not taken", "Taken") if node.is_outcome else ("False", "True")
    text = f"<b>{words[trace.is_true(node)]}</b> for row {trace.row + 1:,}"
    if node in trace.deciding and not node.is_outcome:
        text += ", and it helped to decide"
    if not node.is_outcome and (values := trace.values_text(node)):
        text += f"<br>This row: {escape(values)}"
    yield paragraph(text)


def _statistics(picture: Picture, stats: NodeStats, node: Node) -> Iterator[str]:
    rows = f"<b>{stats.n_rows(node):,}</b> of {picture.source}"
    if node.section.position:
        rows += ", after earlier branches"
    yield paragraph(rows)
    if classes := _classes(picture, stats, node):
        yield _table(classes)

    figures: list[tuple[str, ...]] = []
    if (subject := stats.subject(node, picture.target)) is not None:
        label = escape(label_text(picture.outline.rules.classes[subject]))
        for name, measure in ("Precision", stats.precision), ("Recall", stats.recall):
            if not math.isnan(share := measure(node, subject)):
                name = f"Weighted {name.lower()}" if stats.is_weighted else name
                figures.append((f"{name} for {label}", escape(probability_text(share))))
    if figures:
        yield _table(figures)
    if can_be_left_out(node):
        what = "it" if node.parent else "this branch"
        changes = counted(stats.changes[node.index], "prediction")
        yield paragraph(f"Without {what}, {changes} would change")


def _classes(picture: Picture, stats: NodeStats, node: Node) -> list[tuple[str, ...]]:
    """The classes that are present, commonest first."""
    *counts, unknown = stats.counts[node.index].tolist()
    whole, weighted = sum(counts), stats.shares(node) if stats.is_weighted else None
    present = sorted(np.flatnonzero(counts), key=lambda number: -counts[number])
    lines: list[tuple[str, ...]] = []
    for number in present[:_MOST_CLASSES]:
        patch = f'<span style="color: {picture.colours[number].name()}">■</span>'
        figures = [count_text(counts[number], whole), probability_text(counts[number] / whole)]
        if weighted is not None:
            figures.append(f"{probability_text(weighted[number])} by weight")
        label = escape(picture.outline.rules.classes[number])
        lines.append((f"{patch} {label}", *map(escape, figures)))
    if len(present) > _MOST_CLASSES:
        lines.append((f"{len(present) - _MOST_CLASSES:,} more classes",))
    if unknown and whole:
        lines.append(("no class that the model knows", counted(unknown, "row")))
    return lines
