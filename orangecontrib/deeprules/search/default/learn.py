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
from .searching import Job, Search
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
    job = Job(observed, evidence, truth, aimed, budgets, reporter)
    if decider.has_floor:
        # A first model, of any size, shows what a miss is worth at the floor. That steers the rest.
        job = job._replace(budgets=[*budgets, None])
        first = Search(job, decider).run()
        found = Search(job, decider.at_rate(first.deciding_rate), first.drafts).run()
        del found.drafts[-1]
    else:
        found = Search(job, decider).run()
    distinct = {draft.formulas: draft for draft in found.drafts}
    models = {formulas: finisher(draft, found.searched) for formulas, draft in distinct.items()}
    return [models[draft.formulas] for draft in found.drafts]


def _warm_up() -> None:
    """Call every kernel, on a table with more thresholds than are candidates."""
    x = np.arange(64.0)
    frame = Frame([Attribute("x")], x[:, None])
    examples = Examples(frame, ("low", "high"), (x > 30).astype(np.intp), np.ones(len(x)))
    _learn(examples, Settings(), [None], lambda _: None)
    logistic.warm_up()
