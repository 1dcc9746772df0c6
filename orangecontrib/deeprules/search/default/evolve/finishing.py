"""From an outcome to a formula that reads well."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np

from ....logic.formula import Concept, Formula, Score, Total, concepts, depth, distinct_nodes
from ....logic.rewrite.factor import factor
from ....logic.rewrite.transform import transform
from ..finish.polishing import Description, polish
from ..interactions.synthesis import COUNT
from ..kernels.arrays import FORBIDDEN, GATE
from .genome import has_votes, literals_of, with_dual
from .outcome import Outcome
from .reading import count_negations, undisguised

#: Two classes are clearly unequal if the rarer has under this share.
_RARE = 0.45
#: With so many repeated conditions, factoring may find something though no two terms share one.
_MANY_REPEATS = 6


class Finisher:
    """Finishes the formulas of one model, and keeps their counts' names apart."""

    def __init__(self, may_turn: bool, poll: Callable[[], None]) -> None:
        """With `may_turn` there are two classes, and either may be described."""
        self._may_turn, self._poll = may_turn, poll
        self._names: dict[Score, str] = {}

    def finish(self, outcome: Outcome, present: np.ndarray) -> Description | None:
        sides = self._sides(outcome)
        return self._finished(sides[0], present) if sides else None

    def other_side(self, outcome: Outcome, present: np.ndarray) -> Description | None:
        sides = self._sides(outcome)
        return self._finished(sides[1], present) if len(sides) > 1 else None

    def _sides(self, outcome: Outcome) -> list[Outcome]:
        """The outcome for each class that it can describe.

        That with fewer negations comes first, or else a clearly rarer one.
        """
        tree, candidates = outcome.best.tree, outcome.pricing.candidates
        if not outcome.best.size:
            return []
        is_dual = not tree["dual"][0]
        literals = literals_of(tree) ^ is_dual
        is_sayable = candidates.prices[literals & 1, literals >> 1].max() < FORBIDDEN
        if not (self._may_turn and is_sayable) or tree["locked"][0]:
            return [outcome]
        turned = outcome._replace(best=outcome.best._replace(tree=with_dual(tree, is_dual)))
        weights = candidates.training.examples.class_weights()

        def effort(side: Outcome) -> tuple[int, bool]:
            return count_negations(side.formula), weights[side.described] > _RARE * weights.sum()

        return sorted((outcome, turned), key=effort)

    def _finished(self, outcome: Outcome, present: np.ndarray) -> Description | None:
        candidates, settings = outcome.pricing.candidates, outcome.pricing.settings
        training = candidates.training
        draft = outcome.description
        locks = concepts(draft.formula)
        # A noisy formula's limit is lower than the user's. Many rows vouch for a deeper one.
        max_depth = max(outcome.task.limits.max_depth, depth(draft.formula))
        if outcome.pricing.class_bits > settings.tuning.evolution.vouching_bits:
            max_depth = min(max_depth + 1, max(settings.depth_limit, max_depth))
            draft = draft._replace(limits=draft.limits._replace(max_depth=max_depth))
        tree = outcome.best.tree
        rewrites: list[Callable[[Formula], Formula]] = []
        if has_votes(tree):
            rewrites.append(lambda f: undisguised(f, lambda part: training.covered(part) & present))
        if settings.uses("factoring") and _may_factor(tree):
            rewrites.append(factor)
        for rewrite in [] if locks else rewrites:
            if depth(formula := rewrite(draft.formula)) <= max_depth:
                draft = draft._replace(formula=formula)
        settled = candidates.fully_cut if settings.uses("exact thresholds") else None
        polished = polish(draft, training, present, settled, self._poll)
        if locks and not (polished and set(locks) <= set(distinct_nodes(polished.formula))):
            polished = draft
        return polished and polished._replace(formula=self._named(polished.formula, outcome))

    def _named(self, formula: Formula, outcome: Outcome) -> Formula:
        """The formula with its locks opened, and a name of its own for each count."""
        columns = outcome.pricing.candidates.training.examples.frame.positions

        def named(_: Formula, node: Formula) -> Formula:
            if isinstance(node, Total) and node.score.name == COUNT:
                names = (f"{COUNT} {number}" if number > 1 else COUNT for number in count(1))
                free = (n for n in names if n not in columns and n not in self._names.values())
                name = self._names.setdefault(node.score, next(free))
                return replace(node, score=replace(node.score, name=name))
            return node.body if isinstance(node, Concept) else node

        return transform([formula], named)[0]


def _may_factor(tree: np.ndarray) -> bool:
    """Whether two terms side by side share a condition, or many conditions are repeated."""
    leaves = tree[tree["literal"] != GATE]
    literals, grandparents = leaves["literal"].tolist(), tree["parent"][leaves["parent"]].tolist()
    is_shared = len(set(zip(literals, grandparents, strict=True))) < len(literals)
    return is_shared or len(literals) - len(set(literals)) >= _MANY_REPEATS
