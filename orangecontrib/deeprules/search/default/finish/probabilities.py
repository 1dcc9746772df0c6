"""From a draft's formulas to a model: names, probabilities for new rows, and classes."""

from collections.abc import Callable

import numpy as np

from ....logic.evaluate import Truth
from ....logic.formula import ALWAYS, Formula, columns, concepts, scores
from ....logic.grades import keep_first
from ....logic.rewrite.naming import name_concepts
from ....logic.rewrite.ordering import in_reading_order
from ....logic.rewrite.transform import unify
from ....logic.rules import Branch, DecisionList, class_table, route, smoothed_shares
from ....logic.typical import shortened, typical_values
from ...evidence import are_counts
from ...examples import Examples
from ..costs import IMAGINED, Draft, expected_table
from ..directions import Directions, keep_directions
from ..goals import Decider
from ..settings import Settings
from .idle import without_idle

#: Two classes are about equal if the smaller has this share.
_EVEN = 0.4
#: A class with this share of a branch's rows is predicted, however few they are.
_CLEAR = 0.65


class Finisher:
    """Makes models of drafts.

    Counts are of the rows as `given`. Shares are of the `observed` ones, by their weights, and are
    as sure as the `evidence` allows.
    """

    def __init__(
        self,
        given: Examples,
        observed: Examples,
        evidence: Examples,
        truth: Truth,
        settings: Settings,
        decider: Decider,
        poll: Callable[[], None],
    ) -> None:
        self._given, self._observed, self._evidence, self._truth = given, observed, evidence, truth
        self._settings, self._decider, self._poll = settings, decider, poll
        self._directions = Directions(settings.directions, evidence.frame)
        self._typical = dict(truth.typical)
        weights = observed.class_weights()
        #: [class]: the weight that one row of evidence stands for.
        self._scale = np.where(weights > 0, weights, 1) / np.where(
            weights > 0, evidence.class_weights(), 1
        )
        self._are_counts = given is not observed and are_counts(given)

    def __call__(self, draft: Draft, remark: str = "") -> DecisionList:
        _, classes, y, weights, *_ = self._observed
        # The size stays that of the search, which is what chance had to work with.
        locked = unify(self._settings.locked)
        draft = draft._replace(formulas=without_idle(draft.formulas, self._truth, locked))
        decider, shape = self._decider, (len(draft.formulas) + 1, len(classes))
        taken, tuning = route(draft.formulas, self._truth), self._settings.tuning.scores
        table = class_table(taken, y, shape, weights)
        proven = expected_table(draft._replace(table=table / self._scale), tuning)
        expected, shares = proven * self._scale, smoothed_shares(proven, IMAGINED) * self._scale
        shares /= shares.sum(axis=1, keepdims=True)
        if decider.goal is None:
            is_clear = table > _CLEAR * table.sum(axis=1, keepdims=True)
            outcomes = (shares + is_clear).argmax(axis=1)
            shares = keep_first(shares, outcomes)
        else:
            outcomes = decider.outcomes(expected)
        if self._directions:
            slopes = [self._directions.slope(formula) for formula in draft.formulas]
            shares = keep_directions(shares, slopes, decider.focus)
            outcomes = outcomes if decider.has_floor else decider.outcomes(shares)

        formulas, counts = (*self._named(draft.formulas), ALWAYS), self._counts(draft, taken)
        branches = zip(formulas, outcomes.tolist(), shares.tolist(), counts, strict=True)
        return DecisionList(
            classes,
            tuple(Branch(f, outcome, tuple(p), tuple(n)) for f, outcome, p, n in branches),
            typical=self._typical_of(draft.formulas),
            focus=decider.focus if self._has_focus(table, outcomes) else None,
            goal=decider.reached(expected, outcomes),
            remarks=(remark,) if remark else (),
            is_weighted=bool(np.ptp(self._given.weights)) and not self._are_counts,
        )

    def _counts(self, draft: Draft, taken: np.ndarray) -> list[list[int]]:
        """[branch, class]: the given rows or, in a frequency table, those that they stand for."""
        frame, classes, y, weights, *_ = self._given
        if self._given is not self._observed:
            taken = route(draft.formulas, Truth(frame, self._truth.typical.items()))
        shape = len(draft.formulas) + 1, len(classes)
        counts = class_table(taken, y, shape, weights if self._are_counts else None)
        return np.rint(counts).astype(np.int64).tolist()

    def _has_focus(self, table: np.ndarray, outcomes: np.ndarray) -> bool:
        """Whether every branch is best stated as the rate of one class."""
        settings, sizes = self._settings, table.sum(axis=0)
        has_goal = self._decider.goal is not None and settings.miss_cost != "balanced"
        is_risk = settings.target not in (None, outcomes[0])
        if has_goal or is_risk:
            return True
        is_plain = len(outcomes) == len(set(outcomes.tolist())) == 2
        is_even = sizes[self._decider.focus] > _EVEN * sizes.sum()
        return np.count_nonzero(sizes) == 2 and not (
            is_plain and is_even and settings.target is None
        )

    def _named(self, formulas: tuple[Formula, ...]) -> tuple[Formula, ...]:
        frame, settings = self._evidence.frame, self._settings
        given = concepts(*settings.start_from.formulas) if settings.start_from else []
        formulas = in_reading_order(formulas, frame, unify([*settings.locked, *given]))
        taken = [*frame.positions, *(score.name for score in scores(*formulas))]
        return name_concepts(formulas, taken, settings.depth_limit, self._poll, given)

    def _typical_of(self, formulas: tuple[Formula, ...]) -> tuple[tuple[str, float | str], ...]:
        names, evidence = columns(*formulas), self._evidence
        unknown = [name for name in names if name not in self._typical]
        self._typical.update(typical_values(evidence.frame, unknown, evidence.weights))
        typical = tuple((name, self._typical[name]) for name in names if name in self._typical)
        return shortened(typical, formulas)
