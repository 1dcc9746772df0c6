"""The one cost by which formulas, scores and their mixtures are compared, in nats."""

import copy
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from ...logic.formula import Formula, Total, count_conditions, distinct_nodes
from ...logic.rules import smoothed_shares
from ..bitsets import WEIGHT_UNIT
from .directions import Directions, keep_directions
from .goals import Decider
from .settings import Settings
from .training import Training
from .tuning.scores import ScoreTuning

#: The most of a model's gain that is put down to chance.
_MOST_DOUBT = 0.5
#: The part of a row that is imagined in each group, so that no class is taken to be impossible.
IMAGINED = 0.5
#: So much again comes with doubt, and all of it at one over this.
_FULL_DOUBT = 10


class Draft(NamedTuple):
    """A decision list's formulas, before it has names, classes or probabilities."""

    formulas: tuple[Formula, ...]
    #: [branch, class]: the rows that take each branch, the default one last.
    table: np.ndarray
    size: int
    #: Its scores, their items, and the conditions that compare them with a number.
    n_scores: int = 0
    n_items: int = 0
    n_tiers: int = 0

    @classmethod
    def of(cls, formulas: Sequence[Formula], table: np.ndarray) -> "Draft":
        totals = [node for node in distinct_nodes(*formulas) if isinstance(node, Total)]
        used = {total.score for total in totals}
        n_items = sum(len(score.items) for score in used)
        return cls(
            tuple(formulas),
            table,
            count_conditions(*formulas, as_named=True),
            len(used),
            n_items,
            len(totals),
        )

    def chance(self, per_condition: float, per_item: float) -> float:
        """About the nats that its conditions gain by fitting noise.

        An item's first condition, or a branch's, has fewer ways to do so than one within a formula.
        """
        n_free = self.n_items - self.n_scores if self.n_scores else len(self.formulas[1:])
        return per_condition * (self.size - self.n_tiers - n_free) + per_item * n_free


def entropy(tables: np.ndarray) -> np.ndarray:
    """[…]: the nats that tell the classes of each […, class] group's rows."""
    sizes = tables.sum(axis=-1)
    return xlogy(sizes, sizes) - xlogy(tables, np.maximum(tables, 0)).sum(axis=-1)


def nats_per_class(sizes: np.ndarray) -> float:
    """Each further class brings nats of its own, and needs rows and conditions of its own."""
    nats = float(entropy(sizes))
    return nats / max(math.exp(nats / sizes.sum()) - 1, 1)


def ranking(table: np.ndarray) -> float:
    """The AUC of a [group, class] table: each class's against the rest, weighted by their sizes."""
    sizes = table.sum(axis=1, keepdims=True)
    order = (table / np.maximum(sizes, 1e-300)).argsort(axis=0)
    own, others = (np.take_along_axis(each, order, 0) for each in (table, sizes - table))
    right = (own * (others.cumsum(axis=0) - others / 2)).sum(axis=0)
    return float((right / np.maximum(others.sum(axis=0), 1e-300)).sum() / sizes.sum())


class Costs:
    """Counts and prices drafts for the rows that are `present`.

    Each class's weights in `training` are `tilt` times its evidence, so that a goal's stakes steer
    evolution. Counts here are of the evidence.
    """

    def __init__(
        self, training: Training, settings: Settings, decider: Decider, tilt: np.ndarray
    ) -> None:
        self.training, self.settings, self.decider = training, settings, decider
        self.tuning = settings.tuning.scores
        self.directions = Directions(settings.directions, training.examples.frame)
        layout, n_classes = training.layout, len(training.examples.classes)
        self._tilt = tilt
        #: [word]: the evidence of one row, and its class.
        self.word_weight = layout.word_weight / WEIGHT_UNIT / self._tilt[layout.word_class]
        self.word_class = layout.word_class
        self._merge: np.ndarray | None = None
        self.present, self.n_classes = training.all_rows, n_classes
        self.totals = self.tables(self.present)
        #: What the classes of the present rows take with no model.
        self.nats = float(entropy(self.totals))
        share = nats_per_class(self.totals)
        #: What any condition costs, for being one more to read.
        self.size_price = self.tuning.size_price * (share / 1000) ** self.tuning.size_power
        self.size_price *= settings.brevity
        self.tier_price = self.size_price + self.tuning.tier_proof * settings.thrift

    def against_rest(self, target: int, present: np.ndarray) -> "Costs":
        """The same for some rows and two classes: all the others, and then `target`."""
        return self.merged((np.arange(self.n_classes) == target).astype(np.intp), present)

    def merged(self, sides: np.ndarray, present: np.ndarray) -> "Costs":
        """The same for some rows, with each class on one of two `sides`, 0 or 1."""
        view = copy.copy(self)
        view._merge, view.word_class = np.eye(2)[sides], sides[self.word_class]
        view.decider = self.decider.merged(sides, self.totals)
        view.present, view.n_classes = present, 2
        view.totals = view.tables(present)
        view.nats = float(entropy(view.totals))
        return view

    @property
    def ranking_worth(self) -> float:
        """The nats that the whole of the area under the ROC curve is worth, beside the codes."""
        return self.tuning.ranking_share * self.nats

    def tables(self, sets: np.ndarray) -> np.ndarray:
        """[…, class]: the rows of each class in sets that are given as […, word]."""
        counts = self.training.class_counts(sets) / self._tilt
        return counts if self._merge is None else counts @ self._merge

    def routed(self, formulas: Sequence[Formula]) -> list[np.ndarray]:
        """The rows that take each formula's branch, and then the default one."""
        left, taken = self.present, []
        for formula in formulas:
            taken.append(left & self.training.covered(formula))
            left = left & ~taken[-1]
        return [*taken, left]

    def draft(self, formulas: Sequence[Formula]) -> Draft:
        return Draft.of(formulas, self.tables(np.array(self.routed(formulas))))

    def expected(self, draft: Draft) -> np.ndarray:
        """[branch, class]: the draft's table as new rows would fill it."""
        return expected_table(draft, self.tuning)

    def loss(self, draft: Draft) -> float:
        """A mix of the code of each branch's classes, the decisions' cost, and the ranking."""
        table, share = draft.table, self.tuning.accuracy_share
        codes = (1 - share) * entropy(table).sum() + share * self.decisions(draft)
        return float(codes + self.ranking_worth * (1 - ranking(table)))

    def decisions(self, draft: Draft) -> float:
        """The nats that tell right answers from wrong at their stakes, or a floor's regret."""
        if self.decider.has_floor:
            return self.tuning.floor_worth * self.nats * self.decider.regret(self.expected(draft))
        table = draft.table
        staked = table * self.decider.stakes
        right = staked.max(axis=1).sum() / staked.sum()
        # Being wrong more often than right is no cheaper for being predictable.
        each = entropy(np.array([right, 1 - right])) if right > 0.5 else np.log(2) + 0.5 - right
        return float(each * table.sum())

    def directed(self, draft: Draft) -> tuple[np.ndarray, float]:
        """The draft's table as the directions let its shares be, and what that adds to its loss."""
        table = draft.table
        if not self.directions:
            return table, 0.0
        shares = smoothed_shares(table, IMAGINED)
        slopes = [self.directions.slope(formula) for formula in draft.formulas]
        kept = keep_directions(shares, slopes, self.decider.focus)
        lost = float((xlogy(table, shares) - xlogy(table, kept)).sum())
        if not lost:
            return table, 0.0
        # Decisions and ranking are lost along with the code.
        worth = self.loss(Draft((), self.totals[None], 0)) / self.nats
        return kept * table.sum(axis=1, keepdims=True), lost * worth

    def proof(self, draft: Draft) -> float:
        """What a draft must gain to be more than chance."""
        tuning = self.tuning
        proof = (
            draft.chance(tuning.condition_proof, tuning.item_proof)
            + tuning.score_price * draft.n_scores
        )
        return (proof + tuning.tier_proof * draft.n_tiers) * self.settings.thrift

    def outdoes(self, draft: Draft, rival: Draft, margin: float = 0.0) -> bool:
        """Whether a draft costs less, and not just by its ranking, which chance soon improves."""
        own, other = (entropy(each.table).sum() + self.proof(each) for each in (draft, rival))
        return self(draft) < self(rival) and own + margin < other

    def __call__(self, draft: Draft) -> float:
        return self.loss(draft) + self.proof(draft) + self.size_price * draft.size


def expected_table(draft: Draft, tuning: ScoreTuning) -> np.ndarray:
    """The draft's [branch, class] table as new rows would fill it.

    Each branch's log-odds are drawn toward the overall ones, by the part of the gain that is owed
    to chance.
    """
    table, totals = draft.table, draft.table.sum(axis=0)
    left, sizes = entropy(table).sum(), table.sum(axis=1, keepdims=True)
    chance = draft.chance(tuning.condition_optimism, tuning.item_optimism)
    chance = min(chance, tuning.optimism_share * left)
    doubt = min(chance / max(entropy(totals) - left, 1e-9), _MOST_DOUBT)
    if doubt < 1e-6:
        return table
    expected = (
        smoothed_shares(table, IMAGINED * min(_FULL_DOUBT * doubt, 1)) ** (1 - doubt)
        * totals**doubt
    )
    # Branches keep their sizes, and classes theirs.
    for _ in range(3):
        expected *= sizes / expected.sum(axis=1, keepdims=True)
        expected *= totals / np.maximum(expected.sum(axis=0), 1e-300)
        expected += 1e-300
    return expected * sizes / expected.sum(axis=1, keepdims=True)
