"""Rich text: a node's tooltip and a row's explanation. The user's text is escaped here."""

import math
from collections.abc import Iterator
from html import escape

import numpy as np

from ...logic.formula import Concept, Operator
from ...logic.text import label_text, outcome_text, probability_text
from .census import Census, can_be_left_out
from .outline import Node
from .picture import Picture, counted
from .theme import Hue, Theme
from .trace import Trace

_FORMULA_LENGTH = 400
_MOST_CLASSES = 30


def tooltip(picture: Picture, node: Node) -> str:
    blocks = [*_heading(picture, node), *_verdict(picture, node)]
    if census := picture.census:
        blocks += _statistics(picture, census, node)
    return f"<qt>{''.join(blocks)}</qt>"


def explanation_html(trace: Trace, theme: Theme) -> str:
    explanation = trace.explanation
    outcome = outcome_text(explanation.target, explanation.label, explanation.probability)
    lines = []
    for reason in explanation.reasons:
        word, hue = ("true", Hue.TRUE) if reason.holds else ("false", Hue.FALSE)
        cell = escape(reason.text)
        if reason.values != reason.text:
            faint = theme.faint_text.name()
            cell += f'<br><span style="color: {faint}">this row: {escape(reason.values)}</span>'
        lines.append(
            f'<tr><td style="color: {theme.ink(hue).name()}"><b>{word}</b></td>'
            f'<td style="white-space: pre-wrap">{cell}</td></tr>'
        )
    heading = f"Row {trace.row + 1:,}: <b>{escape(outcome)}</b>{', because' if lines else ''}"
    html = f'{_paragraph(heading)}<table cellpadding="2">{"".join(lines)}</table>'
    own, overall = map(probability_text, (explanation.probability, trace.taken.confidence))
    if own != overall:
        html += _paragraph(escape(f"{own} is this row's estimate; its whole branch has {overall}."))
    return html


def _paragraph(html: str) -> str:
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
        probability = escape(probability_text(node.section.confidence))
        yield _paragraph(f"Predicts <b>{label}</b>, with a probability of {probability}")
        return
    formula = node.formula
    if isinstance(formula, Operator):
        label = escape(picture.outline.line(formula, _FORMULA_LENGTH))
    elif isinstance(formula, Concept):
        label += f" := {escape(picture.outline.line(formula.body, _FORMULA_LENGTH))}"
    yield _paragraph(f"<b>{label}</b>")


def _verdict(picture: Picture, node: Node) -> Iterator[str]:
    if (trace := picture.trace) is None:
        return
    words = ("Not taken", "Taken") if node.is_outcome else ("False", "True")
    text = f"<b>{words[trace.is_true(node)]}</b> for row {trace.row + 1:,}"
    if node in trace.deciding and not node.is_outcome:
        text += ", and it helped to decide"
    if not node.is_outcome and (values := trace.values_text(node)):
        text += f"<br>This row: {escape(values)}"
    yield _paragraph(text)


def _statistics(picture: Picture, census: Census, node: Node) -> Iterator[str]:
    rows = f"<b>{census.rows[node.index]:,}</b> of {picture.source}"
    if node.section in picture.outline.branches[1:]:
        rows += ", after earlier branches"
    yield _paragraph(rows)
    if classes := _classes(picture, census, node):
        yield _table(classes)

    figures: list[tuple[str, ...]] = []
    if (subject := census.subject(node, picture.target)) is not None:
        label = escape(label_text(picture.outline.rules.classes[subject]))
        for name, measure in ("Precision", census.precision), ("Recall", census.recall):
            if not math.isnan(share := measure(node, subject)):
                figures.append((f"{name} for {label}", escape(probability_text(share))))
    if figures:
        yield _table(figures)
    if can_be_left_out(node):
        what = "it" if node.parent else "this branch"
        changes = counted(census.changes[node.index], "prediction")
        yield _paragraph(f"Without {what}, {changes} would change")


def _classes(picture: Picture, census: Census, node: Node) -> list[tuple[str, ...]]:
    """The classes that are present, commonest first. Weights have no unit, so they do not show."""
    if (shares := census.shares(node)) is None:
        return []
    weights, is_weighted = census.weights[node.index], census.data.has_weights()
    present = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    lines: list[tuple[str, ...]] = []
    for number in present[:_MOST_CLASSES]:
        patch = f'<span style="color: {picture.colours[number].name()}">■</span>'
        label = escape(picture.outline.rules.classes[number])
        amount = "by weight" if is_weighted else counted(int(weights[number]), "row")
        lines.append((f"{patch} {label}", amount, escape(probability_text(shares[number]))))
    if len(present) > _MOST_CLASSES:
        lines.append((f"{len(present) - _MOST_CLASSES:,} more classes",))
    if weights[-1] and not is_weighted:
        lines.append(("no class that the model knows", counted(int(weights[-1]), "row")))
    return lines
