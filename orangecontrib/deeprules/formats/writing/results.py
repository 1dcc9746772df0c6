"""What one expression gives: a row's class, a class's probability, a score or the branch."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import groupby, takewhile

from ...logic.formula import Formula, Score, Total, scores
from ...logic.rules import DecisionList
from .code import Code
from .grades import graded_probability
from .writer import Cases, Writer

#: A score with more totals than this is compared once for each tier.
_MOST_TOTALS = 100

#: Runs of a score's totals that have one result, from the lowest.
Tiers = Sequence[tuple[Sequence[int], Code]]


class ExpressionWriter(Writer):
    """For a language without variables, in which a model is one expression."""

    @abstractmethod
    def lookup(self, total: Code, tiers: Tiers) -> Code: ...

    def result(
        self,
        rules: DecisionList,
        probability_of: str | None,
        score: str | bool | None,
        branch: bool,
    ) -> tuple[Cases, Code]:
        """The cases and the default of the outermost choice."""
        if not isinstance(branch, bool):
            raise TypeError(f"branch must be True or False, not {type(branch).__name__}.")
        wants_score = score is not None and score is not False
        if (probability_of is not None) + wants_score + branch > 1:
            raise ValueError("Ask for only one of probability_of, score and branch at a time.")
        if wants_score:
            return [], self.points(_score_named(rules, score))
        if branch:
            return self._routed(rules, [*map(self.number, range(len(rules.branches)))])
        if probability_of is None:
            return self._routed(rules, [self.text(rules.classes[each]) for each in rules.outcomes])
        wanted = _class_number(rules, probability_of)
        if not rules.grades:
            return self._routed(rules, [*map(self.number, rules.shares[:, wanted])])
        *others, last = sorted(set(rules.outcomes.tolist()))
        outcome = self.choice(*self._routed(rules, [*map(self.number, rules.outcomes)]))
        tests = [self.infix("=", [outcome, self.number(each)]) for each in others]
        *values, default = (graded_probability(self, rules, wanted, o) for o in (*others, last))
        return [*zip(tests, values, strict=True)], default

    def _routed(self, rules: DecisionList, values: Sequence[Code]) -> tuple[Cases, Code]:
        """Gives each branch's value. Tiers at the end of the list add up their score only once."""
        totals = _last_totals(rules.formulas)
        start = len(rules.formulas) - len(totals)
        tiers = _tiers(totals, values[start:]) if len(totals) > 1 else []
        formulas, (*results, default) = rules.formulas, values
        if len(tiers) == 2:
            (_, default), (upper, result) = tiers
            formulas = (*formulas[:start], Total(totals[0].score, upper[0]))
            results = [*results[:start], result]
        elif len(tiers) > 2:
            formulas, results = formulas[:start], results[:start]
            default = self.lookup(self.points(totals[0].score), tiers)
        return [*zip(map(self.test, formulas), results, strict=True)], default


def _last_totals(formulas: Sequence[Formula]) -> list[Total]:
    """The formulas at the end that only compare one score."""
    run = takewhile(lambda each: isinstance(each, Total), reversed(formulas))
    totals = [each for each in run if isinstance(each, Total)]
    return [*takewhile(lambda each: each.score == totals[0].score, totals)][::-1]


def _tiers(totals: Sequence[Total], values: Sequence[Code]) -> Tiers:
    """`values` has one for each comparison, and then the default."""
    possible = {0}
    for points in totals[0].score.points:
        possible |= {total + points for total in possible}
        if len(possible) > _MOST_TOTALS:
            return []

    def value_at(total: int) -> Code:
        for each, value in zip(totals, values, strict=False):
            is_enough = each.least is None or total >= each.least
            if is_enough and (each.most is None or total <= each.most):
                return value
        return values[-1]

    return [([*run], value) for value, run in groupby(sorted(possible), value_at)]


def _score_named(rules: DecisionList, name: object) -> Score:
    if not isinstance(name, str | bool):
        raise TypeError(f"score must be a score's name or True, not {type(name).__name__}.")
    known = scores(*rules.formulas)
    if not known:
        raise ValueError("The model has no score.")
    found = [score for score in known if name in (True, score.name)]
    if len(found) != 1:
        names = ", ".join(repr(score.name) for score in known)
        raise ValueError(f"score must be one of {names}, not {name!r}.")
    return found[0]


def _class_number(rules: DecisionList, label: object) -> int:
    """A class such as "1" may come as the number, as an estimator's do."""
    if str(label) not in rules.classes:
        classes = ", ".join(map(repr, rules.classes))
        raise ValueError(f"probability_of must be one of {classes}, not {label!r}.")
    return rules.classes.index(str(label))
