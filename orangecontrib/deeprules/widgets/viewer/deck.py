"""Which card each node gets."""

from ...core.outline import Node
from ...logic.formula import Concept, Total
from .cards import PAD, Card, ConditionCard, HeadingCard, OperatorCard, SummaryCard
from .class_bar import ClassBar
from .layout import LEAF_HEIGHT, Pose, Size
from .lettering import Lettering, letter
from .outcome_card import OutcomeCard
from .picture import Picture
from .score_cards import ScoreCard, TierCard
from .shapes import SIGN_RADIUS
from .summary import LINE_WIDTHS, folded_summary, rest_summary
from .theme import Theme


class Deck:
    """A picture's cards, each made when it is first needed. It is the layout's ruler."""

    def __init__(self, picture: Picture, theme: Theme) -> None:
        self.picture, self.theme, self.bar = picture, theme, ClassBar(picture, theme)
        self.tiers = picture.tiers.keys()
        #: Where the lines of small folded nodes break.
        self.line_width = LINE_WIDTHS[0]
        self._cards: dict[tuple[Node, Pose, int | None], Card] = {}

    def card(self, node: Node, pose: Pose) -> Card:
        key = node, pose, self.line_width if node.children and pose is Pose.LEAF else None
        if key not in self._cards:
            self._cards[key] = self._new_card(node, pose)
        return self._cards[key]

    def node_size(self, node: Node, pose: Pose) -> Size:
        return self.card(node, pose).size

    def rest_size(self, node: Node, n_shown: int) -> Size:
        text = rest_summary(self.picture, node, n_shown)
        return Size(text.width + 4 * PAD + SIGN_RADIUS, max(LEAF_HEIGHT - 4, text.height + 6))

    def keyword_size(self, keyword: str) -> Size:
        text = keyword_text(keyword)
        return Size(text.width, text.height)

    def _new_card(self, node: Node, pose: Pose) -> Card:
        kind, arguments = self._kind(node, pose), (node, self.picture, self.theme, self.bar)
        if kind is SummaryCard:
            return SummaryCard(*arguments, folded_summary(self.picture, node, self.line_width))
        return kind(*arguments)

    def _kind(self, node: Node, pose: Pose) -> type[Card]:
        if node.is_outcome:
            return OutcomeCard
        if pose is not Pose.LEAF:
            return (
                ScoreCard if node.is_score else OperatorCard if pose is Pose.BESIDE else HeadingCard
            )
        if node.section in self.tiers and isinstance(node.formula, Total):
            return TierCard
        return SummaryCard if node.children or isinstance(node.formula, Concept) else ConditionCard


def keyword_text(keyword: str) -> Lettering:
    return letter(keyword, bold=True, line_width=140)
