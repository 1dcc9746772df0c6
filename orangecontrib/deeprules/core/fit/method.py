"""The default search's parameters, and what can be done with them, for both adapters."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from joblib import cpu_count

from ...logic.formula import Formula
from ...logic.history import Progress, Report
from ...logic.rules import DecisionList
from ...search.default.settings import Settings
from ...search.first_fit import short_collections
from ..model.content import ModelContent
from ..parameters import check_choice, check_integer, check_positive, check_type, plain
from ..resampling import Prepare, unprocessed
from .knowledge import SIGNS, order_and_directions
from .start import starting_point
from .task import Task

_GOALS = ("miss_cost", "min_recall", "min_precision")


@dataclass(eq=False, repr=False)
class DefaultMethod:
    """`DeepRuleLearner` describes the parameters. Nothing here changes them."""

    max_conditions: int | None = None
    max_depth: int | None = None
    target_class: Any = None
    negation: bool = True
    at_least: bool = True
    compare_columns: bool = True
    random_state: Any = 0
    simplicity: int = 5
    effort: int = 3
    miss_cost: float | str | None = None
    min_recall: float | None = None
    min_precision: float | None = None
    directions: Mapping[Any, str] | None = None
    ordered: Collection[Any] | None = None
    start_from: ModelContent | str | None = None
    locked: Collection[Formula | str] | None = None
    n_jobs: int | None = None

    def _check_parameters(self) -> None:
        """Raise an error that names an invalid parameter and what it must be."""
        check_integer("max_conditions", self.max_conditions, 1, optional=True)
        check_integer("max_depth", self.max_depth, 0, optional=True)
        check_integer("random_state", self.random_state, 0, optional=True)
        check_integer("simplicity", self.simplicity, 1, 9)
        check_integer("effort", self.effort, 1, 5)
        for name in ("negation", "at_least", "compare_columns"):
            check_choice(name, getattr(self, name), (True, False))
        check_integer("n_jobs", self.n_jobs, -1024, optional=True)
        if self.n_jobs == 0:
            raise ValueError("n_jobs must be None, a number of threads, or -1 for all, not 0.")
        self._check_goal()
        self._check_knowledge()

    def _check_goal(self) -> None:
        goals = [name for name in _GOALS if getattr(self, name) is not None]
        if len(goals) > 1:
            raise ValueError(f"Set one goal at a time, not {' and '.join(goals)}.")
        for name in goals:
            value = getattr(self, name)
            if name != "miss_cost":
                check_positive(name, value, 1)
            elif not (isinstance(value, str) and value == "balanced"):
                check_positive(name, value, math.inf, '"balanced" or a number')

    def _check_knowledge(self) -> None:
        check_type("directions", self.directions, Mapping | None, 'a dict of "up" and "down"')
        for name, way in (self.directions or {}).items():
            check_choice(f"directions[{name!r}]", way, SIGNS)
        for name in ("ordered", "locked"):
            value = getattr(self, name)
            if isinstance(value, str) or not isinstance(value, Collection | None):
                raise TypeError(f"{name} must be a list, not {type(value).__name__}.")
        check_type("start_from", self.start_from, ModelContent | str | None, "a model or its text")
        for part in _listed(self.locked):
            check_type("Each of locked", part, Formula | str, "a formula or its text")
        if _listed(self.locked) and self.start_from is None:
            raise ValueError("locked needs start_from, whose parts it names.")

    def _search(self, task: Task, report: Report) -> DecisionList:
        settings = self._settings(task)
        with short_collections(DefaultMethod):
            from ...search.default.learn import learn

            return learn(task.examples, settings, report)

    def _settings(self, task: Task) -> Settings:
        ordered, directions = order_and_directions(
            task.data, _listed(self.ordered), self.directions or {}
        )
        n_jobs = plain(self.n_jobs)
        settings = Settings(
            max_conditions=plain(self.max_conditions),
            max_depth=plain(self.max_depth),
            target=task.class_number(self.target_class),
            negation=bool(self.negation),
            at_least=bool(self.at_least),
            compare_columns=bool(self.compare_columns),
            random_state=plain(self.random_state),
            simplicity=plain(self.simplicity),
            effort=plain(self.effort),
            miss_cost=plain(self.miss_cost),
            min_recall=plain(self.min_recall),
            min_precision=plain(self.min_precision),
            directions=directions,
            ordered=ordered,
            n_jobs=max(cpu_count() + 1 + n_jobs, 1) if n_jobs and n_jobs < 0 else n_jobs,
        )
        if self.start_from is None:
            return settings
        start, locked = starting_point(task, self.start_from, _listed(self.locked))
        return replace(settings, start_from=start, locked=locked)

    def _unprocessed(self, task: Task, as_model: Callable[[DecisionList], Any]) -> Prepare:
        """For `frontier` and `stability`, where no preprocessor has to see each part alone."""
        prepare = unprocessed(
            task.examples,
            self._settings(task),
            lambda found: as_model(task.units.scale_rules(found)),
        )
        return lambda part: prepare(part)._replace(read=task.data.frame.take)


def ignore(_: Progress) -> None:
    """The report of a fit that nobody watches."""


def _listed(values: Collection | None) -> list:
    return [] if values is None else list(values)
