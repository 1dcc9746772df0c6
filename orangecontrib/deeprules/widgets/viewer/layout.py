"""Where everything stands. Plain geometry: sizes in, boxes out.

Each section is a band that reads from left to right: its keyword, a tidy tree whose leaves are
stacked like lines of text, and its outcome. Bands follow each other downwards, in order.

As a pretty-printer breaks a line, an operator that would make its band too wide stands above its
parts, and not beside them. A score's items always stand under it, with its plot beside them, and
its tiers follow closely, like the lines of a table.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Protocol

from ...core.outline import Node, Outline, Section
from ...logic.formula import Score

#: How many of its parts each open operator shows. Any other node is folded or has no parts.
Opened = Mapping[Node, int]

LEAF_HEIGHT = 26
LEAF_GAP, GROUP_GAP, LEVEL_GAP, INDENT = 4, 9, 30, 28
PADDING, BAND_GAP, DEFINITIONS_GAP = 9, 6, 30
BRACKET_WIDTH = 24
_TIER_PADDING = 3


class Pose(Enum):
    """How a node stands to its parts. One that shows none is a leaf."""

    LEAF = auto()
    BESIDE = auto()
    ABOVE = auto()


class Size(NamedTuple):
    width: float
    height: float


_TOTAL, _LEAST_PLOT, _TALLEST_PLOT = Size(170, 28), Size(240, 150), 210


def points_width(score: Score) -> float:
    """The room before a score's items, for their tick boxes and points."""
    return 44 + 10 * len(str(sum(map(abs, score.points))))


class Ruler(Protocol):
    """The sizes that the layout needs to know."""

    @property
    def tiers(self) -> Set[Section]: ...

    def node_size(self, node: Node, pose: Pose) -> Size: ...
    def rest_size(self, node: Node, n_shown: int) -> Size: ...
    def keyword_size(self, keyword: str) -> Size: ...


@dataclass
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


@dataclass
class Band:
    section: Section
    box: Box
    #: The boxes of the nodes that show, in reading order.
    nodes: dict[Node, Box] = field(default_factory=dict)
    #: For an operator that shows only its first parts, the box that stands for the rest.
    rests: dict[Node, Box] = field(default_factory=dict)
    #: The height at which the keyword and the root stand.
    line: float = 0
    #: For a score: the line of its total, unless it is folded, and its plot.
    total: Box | None = None
    plot: Box | None = None


class Layout:
    """Keeps within `width` where it can. All leaves end at one line, so their counts align."""

    def __init__(self, outline: Outline, opened: Opened, ruler: Ruler, width: float) -> None:
        self.opened, self._ruler = opened, ruler
        self.poses: dict[Node, Pose] = {}
        self._spans: dict[Node, float] = {}
        keywords = (ruler.keyword_size(section.keyword).width for section in outline.sections)
        self._tree_left = PADDING + max(keywords) + 12
        outcomes = (section.outcome for section in outline.sections if section.outcome)
        outcome_width = max(ruler.node_size(node, Pose.LEAF).width for node in outcomes)
        then_width = BRACKET_WIDTH + ruler.keyword_size("THEN").width + 10
        if outline.scores:
            outcome_width = max(outcome_width, _LEAST_PLOT.width - then_width + BRACKET_WIDTH)
        self._limit = width - PADDING - outcome_width - then_width
        #: Where the trees end and the brackets that lead to the outcomes begin.
        self.trees_right = self._tree_left

        self.bands: list[Band] = []
        top = 0.0
        for section in outline.sections:
            if len(self.bands) == len(outline.steps):
                top += DEFINITIONS_GAP
            elif self.bands and {section, self.bands[-1].section} <= ruler.tiers:
                top -= BAND_GAP - 2
            self.bands.append(self._band(section, top))
            top = self.bands[-1].box.bottom + BAND_GAP
        outcome_left = self.trees_right + then_width
        self.size = Size(outcome_left + outcome_width + PADDING, top - BAND_GAP)
        for band in self.bands:
            band.box.width = self.size.width
            if band.plot:
                band.plot.left = self.trees_right + BRACKET_WIDTH
                band.plot.width = self.size.width - PADDING - band.plot.left
            for node, box in band.nodes.items():
                if node.is_outcome:
                    box.left, box.width = outcome_left, outcome_width
                elif self.poses[node] is Pose.LEAF:
                    box.width = self.trees_right - box.left

    def _band(self, section: Section, top: float) -> Band:
        band = Band(section, Box(0, top, 0, 0))
        padding = _TIER_PADDING if section in self._ruler.tiers else PADDING
        inner = band.line = bottom = top + padding
        if section.root:
            bottom = self._tree(band, section.root, self._tree_left, inner, 0)
            band.line = band.nodes[section.root].middle
        if section.score:
            bottom = self._finish_score(band, inner, bottom)
        keyword = self._ruler.keyword_size(section.keyword)
        outcome = self._ruler.node_size(section.outcome, Pose.LEAF) if section.outcome else keyword
        if (spare := max(keyword.height, outcome.height) - (bottom - inner)) > 0:
            for box in (*band.nodes.values(), *band.rests.values()):
                box.top += spare / 2
            band.line += spare / 2
            bottom += spare
        band.line = min(max(band.line, inner + keyword.height / 2), bottom - keyword.height / 2)
        if section.outcome:
            is_indented = section.root and self.poses[section.root] is Pose.ABOVE
            middle = (inner + bottom) / 2 if is_indented else band.line
            outcome_top = min(max(middle - outcome.height / 2, inner), bottom - outcome.height)
            band.nodes[section.outcome] = Box(0, outcome_top, *outcome)
            self.poses[section.outcome] = Pose.LEAF
        band.box.height = bottom + padding - top
        return band

    def _finish_score(self, band: Band, top: float, bottom: float) -> float:
        """Place the total under the items and the plot beside them, and return where they end."""
        assert band.section.score
        if band.section.root in self.opened:
            width = points_width(band.section.score) + _TOTAL.width
            band.total = Box(self._tree_left, bottom + LEAF_GAP, width, _TOTAL.height)
            self.trees_right, bottom = max(self.trees_right, band.total.right), band.total.bottom
            height = min(max(bottom - top, _LEAST_PLOT.height), _TALLEST_PLOT)
            band.plot = Box(0, top, 0, height)
        return max(bottom, band.plot.bottom) if band.plot else bottom

    def _tree(self, band: Band, node: Node, left: float, top: float, least_width: float) -> float:
        """Place a node and what shows of its parts, and return where they end below."""
        pose, shown = Pose.LEAF, self._shown(node)
        if shown:
            width = max(least_width, self._ruler.node_size(node, Pose.BESIDE).width)
            fits = left + width + LEVEL_GAP + self._span(node) <= self._limit
            pose = Pose.BESIDE if fits and not node.section.score else Pose.ABOVE
        self.poses[node] = pose
        box = band.nodes[node] = Box(left, top, *self._ruler.node_size(node, pose))
        self.trees_right = max(self.trees_right, box.right)
        if pose is Pose.LEAF:
            return box.bottom
        if pose is Pose.BESIDE:
            box.width = width
            left, bottom = box.right + LEVEL_GAP, top
        else:
            score = node.section.score if node.is_score else None
            left, bottom = left + (points_width(score) if score else INDENT), box.bottom + LEAF_GAP

        operator_width = self._operator_width(shown)
        for position, child in enumerate(shown):
            if position:
                apart = child in self.opened or shown[position - 1] in self.opened
                bottom += GROUP_GAP if apart else LEAF_GAP
            bottom = self._tree(band, child, left, bottom, operator_width)
        last = band.nodes[shown[-1]]
        if len(shown) < len(node.children):
            size = self._ruler.rest_size(node, len(shown))
            last = band.rests[node] = Box(left, bottom + LEAF_GAP, *size)
            self.trees_right, bottom = max(self.trees_right, last.right), last.bottom
        if pose is Pose.BESIDE:
            box.top = max(top, (band.nodes[shown[0]].middle + last.middle - box.height) / 2)
        return max(bottom, box.bottom)

    def _shown(self, node: Node) -> list[Node]:
        return node.children[: self.opened.get(node, 0)]

    def _operator_width(self, siblings: list[Node]) -> float:
        """Open siblings are equally wide."""
        opened = (node for node in siblings if node in self.opened)
        return max((self._ruler.node_size(node, Pose.BESIDE).width for node in opened), default=0)

    def _span(self, node: Node) -> float:
        """The width of an open operator's parts, with every operator beside its own."""
        if node not in self._spans:
            shown, span = self._shown(node), 0.0
            step = self._operator_width(shown) + LEVEL_GAP
            for child in shown:
                if child in self.opened:
                    span = max(span, step + self._span(child))
                else:
                    span = max(span, self._ruler.node_size(child, Pose.LEAF).width)
            self._spans[node] = span
        return self._spans[node]
