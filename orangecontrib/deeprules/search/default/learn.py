"""The default search from end to end: examples in, a decision list out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...logic.frame import Attribute, Frame
from ...logic.history import Progress, Report
from ...logic.rules import DecisionList
from ..evidence import in_rows, observations
from ..examples import Examples
from ..jit import COMPILING, ensure_compiled
from ..reporting import Reporter
from .finish.probabilities import Finisher
from .goals import Decider
from .scores import logistic
from .searching import Found, Searcher
from .settings import Settings
from .training import truth_of


def learn(examples: Examples, settings: Settings, report: Report) -> DecisionList:
    return learn_within(examples, settings, [settings.max_conditions], report)[0]


def learn_within(
    examples: Examples, settings: Settings, budgets: Sequence[int | None], report: Report
) -> list[DecisionList]:
    """The best model within each number of conditions, or within none, from one search."""
    if len(examples.classes_with_rows()) > 1:
        ensure_compiled(_warm_up, lambda: report(Progress(0.0, COMPILING)))
    return _learn(examples, settings, budgets, report)


def _learn(
    examples: Examples, settings: Settings, budgets: Sequence[int | None], report: Report
) -> list[DecisionList]:
    observed = observations(examples)
    evidence = in_rows(observed)
    truth, decider = truth_of(evidence), Decider.of(settings, observed)
    reporter = Reporter(report, len(examples.classes_with_rows()) - 1)
    finisher = Finisher(examples, observed, evidence, truth, settings, decider, reporter.poll)

    # A goal and directions are about one class, so the first formula must describe that one.
    is_aimed = settings.directions or (decider.goal and decider.goal.kind != "balanced")
    aimed = replace(settings, max_conditions=None)
    if is_aimed:
        aimed = replace(aimed, target=decider.focus)
    searcher = Searcher(observed, evidence, truth, aimed, reporter)
    found = searcher.search(decider, budgets)
    if decider.has_floor:
        # The first model shows what a miss is worth at the floor, and that steers a second.
        steered = decider.at_rate(found[-1].deciding_rate)
        found = searcher.search(steered, budgets, rivals=[each.draft for each in found])
    models: dict[tuple, DecisionList] = {}
    for each in found:
        if each.draft.formulas not in models:
            models[each.draft.formulas] = _with_remarks(finisher(each.draft), each)
    return [models[each.draft.formulas] for each in found]


def _with_remarks(rules: DecisionList, found: Found) -> DecisionList:
    return (
        rules if rules.formulas or not found.searched else replace(rules, remarks=(found.searched,))
    )


def _warm_up() -> None:
    """Call every kernel, on a table with more thresholds than are candidates."""
    x = np.arange(64.0)
    frame = Frame([Attribute("x")], x[:, None])
    examples = Examples(frame, ("low", "high"), (x > 30).astype(np.intp), np.ones(len(x)))
    _learn(examples, Settings(), [None], lambda _: None)
    logistic.warm_up()
