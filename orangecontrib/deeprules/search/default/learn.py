"""The default search from end to end: examples in, a decision list out."""

from collections.abc import Callable

import numpy as np

from ...logic.evaluate import Truth
from ...logic.formula import columns, count_conditions
from ...logic.frame import Attribute, Frame
from ...logic.history import Progress, Report
from ...logic.rewrite.naming import name_concepts
from ...logic.rewrite.ordering import in_reading_order
from ...logic.rules import DecisionList
from ...logic.typical import typical_values
from ..evidence import in_rows, observations
from ..examples import Examples
from ..jit import COMPILING, ensure_compiled
from ..reporting import Reporter
from .conditions.candidates import Candidates
from .covering import cover
from .evolve.runner import Runner
from .evolve.stages import Describer
from .finish.polishing import Description, polish
from .finish.probabilities import fit_grades, majority_branches
from .sampling import stratified, subset
from .settings import Settings
from .training import Training, truth_of

#: Of more rows than this, at the default effort, a sample evolves the formulas.
SAMPLE_ROWS = 100_000
#: A sample takes in the rows that its formulas get wrong, if they are under this share of it.
_FEW_WRONG = 0.02
_MAX_SAMPLES = 4


def learn(examples: Examples, settings: Settings, report: Report) -> DecisionList:
    classes = examples.classes_with_rows()
    described: list[Description] = []
    reporter = Reporter(report, len(classes) - 1)
    examples = observations(examples)
    examples = examples._replace(weights=examples.weights / examples.weights.mean())
    truth = truth_of(examples)
    if len(classes) > 1:
        ensure_compiled(_warm_up, lambda: report(Progress(0.0, COMPILING)))
        described = _describe(Training(in_rows(examples), truth), settings, reporter)
    return _decision_list(described, examples, truth, settings, reporter.poll)


def _warm_up() -> None:
    """Call every kernel, on a table with more thresholds than are candidates."""
    x = np.arange(64.0)
    frame = Frame([Attribute("x")], x[:, None])
    examples = Examples(frame, ("low", "high"), (x > 30).astype(np.intp), np.ones(len(x)))
    _describe(Training(examples, Truth(frame)), Settings(), Reporter(lambda _: None, 1))


def _describe(training: Training, settings: Settings, reporter: Reporter) -> list[Description]:
    examples, rng = training.examples, np.random.default_rng(settings.random_state)
    rows = stratified(examples.y, int(SAMPLE_ROWS * settings.stamina**0.5), settings.random_state)
    if len(rows) == len(examples.y):
        return _search(training, settings, rng, reporter)

    best: list[Description] = []
    best_faults = np.inf
    for _ in range(_MAX_SAMPLES):
        sample = subset(examples, rows)
        drafts = _search(
            Training(sample, Truth(sample.frame, training.truth.typical.items())),
            settings,
            rng,
            reporter,
        )
        described = _polish_all(drafts, training, reporter.poll)
        formulas = tuple(each.formula for each in described)
        rules = DecisionList(
            examples.classes, majority_branches(formulas, examples, training.truth)
        )
        wrong = np.flatnonzero(rules.predict(training.truth) != examples.y)
        # A further condition must put more than one row right.
        faults = examples.weights[wrong].sum() + count_conditions(*formulas)
        if faults >= best_faults:
            break
        best, best_faults = described, faults
        if len(wrong) > _FEW_WRONG * len(rows) or np.isin(wrong, rows).all():
            break
        rows = np.union1d(rows, wrong)
    return best


def _search(
    training: Training, settings: Settings, rng: np.random.Generator, reporter: Reporter
) -> list[Description]:
    candidates = Candidates(training, settings, reporter.poll)
    if not len(candidates.bits):
        return []
    with Runner(settings.size_limit, reporter.poll, settings.n_jobs) as runner:
        return cover(Describer(candidates, runner, settings, rng, reporter), settings)


def _polish_all(
    drafts: list[Description], training: Training, poll: Callable[[], None]
) -> list[Description]:
    present, described = training.all_rows, []
    for draft in drafts:
        if description := polish(draft, training, present, set(), poll):
            described.append(description)
            present = present & ~training.covered(description.formula)
    return described


def _decision_list(
    described: list[Description],
    examples: Examples,
    truth: Truth,
    settings: Settings,
    poll: Callable[[], None],
) -> DecisionList:
    formulas = tuple(in_reading_order(each.formula, examples.frame) for each in described)
    if settings.uses("concepts"):
        formulas = name_concepts(formulas, examples.frame.positions, settings.depth_limit, poll)
    by_class = {each.target: formula for each, formula in zip(described, formulas, strict=True)}
    grades = fit_grades(by_class, examples, truth, poll) if settings.uses("grading") else ()
    typical = typical_values(examples.frame, columns(*formulas), examples.weights)
    branches = majority_branches(formulas, examples, truth)
    return DecisionList(examples.classes, branches, grades, typical)
