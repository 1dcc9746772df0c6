"""The words around the drawing: the legend above it, and the notes below."""

import math
from typing import Any

from AnyQt.QtCore import QRectF
from AnyQt.QtGui import QColor, QPainter
from AnyQt.QtWidgets import QGraphicsRectItem

from ...logic.rules import DecisionList
from ...logic.text import goal_text, label_text, statements
from .deck import Deck
from .layout import PADDING
from .lettering import SMALL, Lettering, letter
from .picture import Picture, counted
from .shapes import rounded

_MOST_CLASSES, _NAMED_CLASSES = 60, 10


class TextItem(QGraphicsRectItem):
    """A line of text, perhaps after a patch of colour."""

    def __init__(self, text: Lettering, ink: QColor, patch: QColor | None = None) -> None:
        self.text, self._ink, self._patch = text, ink, patch
        self._indent = 16 if patch else 0
        super().__init__(QRectF(0, 0, self._indent + text.width, text.height))

    def paint(self, painter: QPainter, *_: Any) -> None:
        middle = self.rect().center().y()
        if self._patch:
            painter.fillPath(rounded(QRectF(0, middle - 5.5, 11, 11), 2), self._patch)
        self.text.draw(painter, self._indent, middle, self._ink)


def legend(deck: Deck, width: float) -> list[TextItem]:
    """The classes' colours and what is counted, in lines of `width` that end above y = 0."""
    picture, theme = deck.picture, deck.theme
    classes, room = picture.outline.rules.classes, width - 2 * PADDING
    items = [
        TextItem(
            letter(picture.model.domain.class_var.name, bold=True, line_width=room), theme.text
        )
    ]
    for label, colour in zip(classes[:_MOST_CLASSES], picture.colours, strict=False):
        items.append(TextItem(letter(label, line_width=room - 16), theme.text, colour))
    if len(classes) > _MOST_CLASSES:
        items.append(TextItem(letter(f"{len(classes) - _MOST_CLASSES:,} more"), theme.faint_text))
    items.append(TextItem(letter(caption(picture), SMALL, line_width=room), theme.faint_text))

    lines: list[list[TextItem]] = [[]]
    left = 0.0
    for item in items:
        if lines[-1] and left + item.rect().width() > room:
            lines.append([])
            left = 0
        item.setX(PADDING + left)
        lines[-1].append(item)
        left += item.rect().width() + 14
    if len(lines[-1]) > 1:
        items[-1].setX(width - PADDING - items[-1].rect().width())
    bottom = -8.0
    for line in reversed(lines):
        height = max(item.rect().height() for item in line)
        for item in line:
            item.setY(bottom - (height + item.rect().height()) / 2)
        bottom -= height + 3
    return items


def footnotes(deck: Deck, width: float) -> list[TextItem]:
    """In lines of `width`, from y = 0 down."""
    items, top = [], float(PADDING)
    for note in notes(deck.picture):
        text = letter(note, SMALL, line_width=width - 2 * PADDING)
        items.append(TextItem(text, deck.theme.faint_text))
        items[-1].setPos(PADDING, top)
        top += text.height + 2
    return items


def caption(picture: Picture) -> str:
    """What the numbers are."""
    rules, stats = picture.outline.rules, picture.stats
    parts = [counted(picture.model.n_conditions, "condition")]
    if picture.data is not None:
        parts.append(f"counts of {picture.source}")
        if stats and stats.is_weighted:
            parts[-1] += ", not weighted"
        if stats and (unknown := stats.n_unknown):
            parts[-1] += f", {unknown:,} without a known class"
        if picture.target is not None:
            parts.append(f"bars show the share of {label_text(rules.classes[picture.target])}")
    elif rules.branches[0].counts:
        parts.append("counts of the training rows")
    parts.append("est. is the model's estimated probability")
    if picture.trace:
        parts.append(f"ticks and crosses are for row {picture.trace.row + 1:,}")
    return "; ".join(parts)


def notes(picture: Picture) -> list[str]:
    """What the model says beside its formulas."""
    model, rules = picture.model, picture.outline.rules
    said = goal_text(rules), never_predicted(rules), *statements(model.restated, math.inf)
    return [note for note in (*said, *rules.remarks, *model.notes) if note]


def never_predicted(rules: DecisionList) -> str:
    """Names the classes that no branch has, if there are any."""
    predicted = set(rules.outcomes.tolist())
    labels = [label_text(label) for n, label in enumerate(rules.classes) if n not in predicted]
    rest = f" and {len(labels) - _NAMED_CLASSES:,} more" * (len(labels) > _NAMED_CLASSES)
    return f"The model never predicts {', '.join(labels[:_NAMED_CLASSES])}{rest}." if labels else ""
