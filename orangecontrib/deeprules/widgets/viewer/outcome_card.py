"""The card of a branch's class, with its counts and its estimate."""

from collections.abc import Sequence

from AnyQt.QtCore import QRectF, Qt
from AnyQt.QtGui import QPainter, QPen

from ...logic.text import count_text, label_text, probability_text
from .cards import PAD, Card
from .class_bar import BAR_WIDTH, widest
from .layout import Size
from .lettering import SMALL, Lettering, letter
from .picture import counted
from .shapes import draw_shape, pen, rounded

_STRIPE, _TITLE_WIDTH, _GAP = 7, 190, 5
# Classes as short as "1" or "yes" say nothing without their column's name.
_CRYPTIC_LENGTH = 3


class OutcomeCard(Card):
    """The class and its rows' bar, over a line such as `"bad": 52 of 70, 74.3%  est. 73%`.

    Without rows to count, the counts are those that the model keeps of its training rows.
    """

    def _measure(self) -> Size:
        picture, rules = self.picture, self.picture.outline.rules
        self._branch = branch = rules.branches[self.node.section.position]
        self._stated = picture.stated(self.node.section)
        self.colour = picture.colours[branch.outcome]
        self.title = letter(self._heading(), bold=True, line_width=_TITLE_WIDTH)
        name = f"{label_text(rules.classes[self._stated])}:" if picture.states_a_risk else ""
        self._name = letter(name, SMALL, line_width=_TITLE_WIDTH / 2)
        estimate = probability_text(branch.shares[self._stated])
        self.estimate = letter(f"{'weighted ' * rules.is_weighted}est. {estimate}", SMALL)
        self._line_height = max(self._name.height, letter("0", bold=True).height)

        most = len(picture.data) if picture.data is not None else sum(branch.counts)
        self._has_counts = picture.data is not None or bool(branch.counts)
        line = (self._name.width and self._name.width + _GAP) + self.estimate.width
        heading = self.verdict_width + self.title.width
        if self._has_counts:
            line += letter(f"{widest(most)} of {widest(most)},", SMALL).width
            line += letter("00.0%", bold=True).width + 4 * _GAP
            heading += 2 * _GAP + BAR_WIDTH
        return Size(
            _STRIPE + max(heading, line) + 2 * PAD, self.title.height + self._line_height + 9
        )

    def _heading(self) -> str:
        target = self.picture.model.domain.class_var
        is_cryptic = all(len(label) <= _CRYPTIC_LENGTH for label in target.values)
        named = f"{target.name} = {self.label}"
        fits = len(letter(named, bold=True, line_width=_TITLE_WIDTH).lines) == 1
        return named if is_cryptic and fits else self.label

    def _counts(self) -> Sequence[int]:
        stats = self.picture.stats
        if self.picture.data is None:
            return self._branch.counts
        return stats.counts[self.node.index, :-1].tolist() if stats else ()

    def figures(self) -> list[Lettering]:
        """The count, and that count's share."""
        counts, stats = self._counts(), self.picture.stats
        if whole := sum(counts):
            part = counts[self._stated]
            count, share = count_text(part, whole), probability_text(part / whole)
            return [letter(f"{count},", SMALL), letter(share, bold=True)]
        if not counts:
            return [letter("…", SMALL)]
        return [letter(counted(stats.n_rows(self.node) if stats else 0, "row"), SMALL)]

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        theme = self.theme
        ground = theme.tint(self.colour), pen(theme.edge(self.colour), 2.5 if self.decides else 1.2)
        draw_shape(
            painter, self.outline(rect), *(self._ground() if self.is_true is False else ground)
        )
        stripe = rounded(QRectF(rect.left(), rect.top(), _STRIPE, rect.height()), 3)
        draw_shape(painter, stripe, self.colour, QPen(Qt.NoPen))
        inner = rect.adjusted(_STRIPE + PAD, 0, -PAD, 0)
        middle = inner.center().y() - self._line_height / 2
        self._draw_title(painter, self.title, inner.left(), middle, theme.text)
        if self._has_counts:
            self.bar.draw_classes(
                painter, self._counts(), inner.right() - BAR_WIDTH, middle, BAR_WIDTH
            )
        middle, left = inner.center().y() + self.title.height / 2, inner.left()
        for text in self._name, *(self.figures() if self._has_counts else [self.estimate]):
            text.draw(painter, left, middle, theme.text)
            left += text.width and text.width + _GAP
        if self._has_counts:
            left = inner.right() - self.estimate.width
            self.estimate.draw(painter, left, middle, theme.faint_text)
